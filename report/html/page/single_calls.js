// Reads the slowest calls and the timeline that html_calls.c wrote. A call's `start` and `end` are
// on the one axis of all processes.
"use strict";

const CALL_ENDINGS = ["", "unfinished", "cut off"];
const CALL_NUMBERS = 9;

const HAS_TIMELINE = profile.processes.some((process) => process.droppedBelow > 0);

// `key` is what the address calls it.
function readCall([id, processIndex, tid, ending, since, duration, work, blocked, preempted], key) {
  const process = profile.processes[processIndex];
  const start = process.origin + since;
  return {
    key,
    id,
    process,
    tid,
    ending: CALL_ENDINGS[ending],
    start,
    end: start + duration,
    duration,
    work,
    blocked,
    preempted,
  };
}

// By process, thread and start, a caller before its callees.
const longCalls = remembered(() => {
  const numbers = readBlock("long-calls");
  return Array.from({length: numbers.length / CALL_NUMBERS}, (_, i) =>
    readCall(numbers.slice(i * CALL_NUMBERS, (i + 1) * CALL_NUMBERS), `long-${i}`),
  );
});

const readPart = ([depth, id, isSum, isLongest, duration, work, blocked, preempted]) => ({
  depth,
  id,
  isSum,
  isLongest,
  duration,
  work,
  blocked,
  preempted,
});

// One that is on the timeline has the key that it has there.
const slowCalls = remembered(() =>
  readBlock("slow-calls").map(([call, place, callersAreCut, callers, parts], i) => ({
    ...readCall(call, place < 0 ? `slow-${i}` : `long-${place}`),
    isOffTimeline: place < 0,
    callersAreCut,
    callers,
    parts,
  })),
);

const slowCallsByFunction = remembered(() => groupBy(slowCalls(), (call) => call.id));

// The call with this key, with its callers and parts if it is among the slowest; or undefined.
const callWithKey = remembered(
  (key) =>
    key &&
    (slowCalls().find((call) => call.key === key) ?? longCalls().find((call) => call.key === key)),
);

// Where a slow call's time went, without the hidden functions.
function partsOfCall(call, hidden) {
  const shown = [];
  const depths = [0]; // by depth before hiding
  for (const part of (call.parts ?? []).map(readPart)) {
    depths[part.depth] = depths[part.depth - 1] + !hidden.has[part.id];
    if (!hidden.has[part.id]) shown.push({...part, depth: depths[part.depth]});
  }
  return shown;
}

const threadsByProcess = remembered(() => groupBy(profile.threads, (thread) => thread.process));

// Threads past the profile's limit have calls, but no row of their own.
const threadOfCall = ({process, tid}) =>
  threadsByProcess()
    .get(process)
    ?.find((thread) => thread.tid === tid) ?? {name: "", tid, process};

// The section that began last among those that hold more than half of the call.
function sectionOfCall({process, start, end, duration}) {
  const overlap = (section) =>
    Math.min(end, process.origin + section.start + section.wall) -
    Math.max(start, process.origin + section.start);
  return profile.sections.findLast(
    (each) => each.process === process && overlap(each) > duration / 2,
  );
}

// Leaves room on both sides, to show what came before and after.
function rangeAround({start, end}) {
  const margin = Math.max((end - start) / 2, 50);
  return {from: Math.max(0, Math.floor(start - margin)), to: Math.ceil(end + margin)};
}

function openInTimeline(call) {
  state.go({
    tab: "timeline",
    call: call.key,
    selected: call.id,
    search: null,
    ...rangeAround(call),
    ...laneChange(laneKey(call), true),
    // The notes can name a call that has been hidden since.
    hide: state.list("hide").filter((text) => !hidesFunction(text, profile.functions[call.id])),
  });
  byId("timeline-view").focus({preventScroll: true});
}
