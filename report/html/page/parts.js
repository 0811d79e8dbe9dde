// The parts of a run that have a function table: all of it, a thread, the threads of one kind, or
// a section. Each has a `key` for the address, a `label`, and either `threads` or a `section`.
"use strict";

const WHOLE_RUN = {key: "all-0", label: "Whole run", threads: profile.threads};

function processLabel(process) {
  return process.rank >= 0 ? `rank ${process.rank}, pid ${process.pid}` : `pid ${process.pid}`;
}

function threadLabel(thread) {
  const details = [thread.tid && `tid ${thread.tid}`];
  if (profile.processes.length > 1) details.push(processLabel(thread.process));
  return joinFacts(thread.name, ...details);
}

const namePattern = (thread) => thread.name.replace(/\d+/g, "#");
const startLabel = (thread) => (thread.start ? briefLabel(thread.start) : "");

// The ways to tell a thread's kind. Threads that nobody named all have the program's name, so the
// usual way takes the start function too.
const THREAD_GROUPINGS = {
  kind: (thread) => joinFacts(namePattern(thread), startLabel(thread)),
  name: namePattern,
  start: startLabel,
};

const threadParts = profile.threads.map((thread) => ({
  key: thread.key,
  label: threadLabel(thread),
  threads: [thread],
}));
const sectionParts = profile.sections.map((section) => ({
  key: section.key,
  label: section.name,
  section,
}));

// By grouping, a part for each kind. A kind of one thread is that thread's part.
const threadKinds = new Map(
  Object.entries(THREAD_GROUPINGS).map(([grouping, kindOf]) => [
    grouping,
    [...groupBy(profile.threads, kindOf)].map(([name, threads]) =>
      threads.length === 1
        ? threadParts[threads[0].index]
        : {
            key: `${grouping}-${threads[0].index}`,
            threads,
            label: joinFacts(name, counted(threads.length, "thread")),
          },
    ),
  ]),
);

const partsByKey = new Map(
  [
    [WHOLE_RUN],
    sectionParts,
    ...(threadParts.length > 1 ? [threadParts, ...threadKinds.values()] : []),
  ]
    .flat()
    .map((part) => [part.key, part]),
);

const currentPart = () =>
  partsByKey.get(state.text("part")) ?? sectionParts[profile.firstSection] ?? WHOLE_RUN;

function openPart(part) {
  state.go({tab: null, part: part.key, zoom: null, merge: null});
  byId("function-table").focus({preventScroll: true});
}

// The calls of hidden functions are not counted anywhere.
function callsOf(part, hidden) {
  if (hidden.count) return tableOf(part, hidden).calls;
  return part.section
    ? part.section.calls
    : part.threads.reduce((sum, thread) => addCounts(sum, thread.calls), null);
}

function offerParts() {
  const offer = (label, parts) => {
    const group = element("optgroup", {label});
    for (const part of parts) group.append(new Option(part.label, part.key));
    if (parts.length) byId("part").append(group);
  };
  byId("part").append(new Option(WHOLE_RUN.label, WHOLE_RUN.key));
  offer(
    "Threads of one kind",
    threadKinds.get("kind").filter((part) => part.threads.length > 1),
  );
  offer("Threads", threadParts.length > 1 ? threadParts : []);
  offer("Sections", sectionParts);
  byId("part").addEventListener("change", ({target}) =>
    state.go({part: target.value, zoom: null, merge: null}),
  );
}

// A kind by another grouping is listed only once it has been opened.
const showPartChoice = remembered((part) => {
  const choice = byId("part");
  choice.value = part.key;
  if (choice.value !== part.key) choice.append(new Option(part.label, part.key, false, true));
});
