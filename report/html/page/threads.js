// The Threads tab: a row for each kind of thread, which opens to show them.
"use strict";

const THREAD_TIMES = ["time", "work", "blocked", "preempted"];

function threadRow(part, label, depth) {
  const row = {part, label, depth, isPartial: part.threads.some((thread) => thread.isPartial)};
  for (const name of THREAD_TIMES) {
    row[name] = part.threads.reduce((sum, thread) => addAmounts(sum, thread[name]), 0);
  }
  return row;
}

// The row of several threads has their `members`, and a row that opens their functions `together`.
function kindRow(part) {
  const row = threadRow(part, part.label, 0);
  if (part.threads.length === 1) return row;
  const members = part.threads.map((thread) =>
    threadRow(threadParts[thread.index], threadLabel(thread), 1),
  );
  return {
    ...row,
    members,
    together: threadRow(part, `all ${exactText(members.length)} together`, 1),
  };
}

function startsText({part: {threads}}) {
  const starts = new Set(threads.map(startLabel));
  return starts.size > 1 ? `${starts.size} functions` : [...starts][0];
}

class ThreadsTab {
  #table = new Table("thread", {
    sortBy: SEES_WAITING ? "work" : "time",
    onOpen: (row) =>
      row.members ? state.adjust({open: state.toggled("open", row.part.key)}) : openPart(row.part),
  });
  #kinds = remembered((grouping) => threadKinds.get(grouping).map(kindRow));

  constructor() {
    byId("grouping").addEventListener("change", ({target}) => state.go({group: target.value}));
  }

  show() {
    const grouping = state.choice("group", Object.keys(THREAD_GROUPINGS));
    const kinds = this.#kinds(grouping);
    showValue("grouping", grouping);
    this.#table.show(
      this.#columns(currentHidden()),
      this.#rows(kinds, queryIn("search-threads"), state.list("open").join()),
    );
  }

  #columns = remembered((hidden) => {
    const [title, shared] = SEES_WAITING ? ["Work %", "work"] : ["Time %", "time"];
    const whole = sumOf(profile.threads, (thread) => thread[shared]);
    const show = ({part, label, depth, members, inner}) => [
      twisty(members, inner, depth),
      element("span", "", label),
      ...(part.threads.every((thread) => thread.isIdle) ? [element("span", "via", "idle")] : []),
    ];
    return [
      {...column.text("Thread", (row) => row.label, "name"), show},
      column.share(
        title,
        (row) => row[shared],
        () => whole,
        "self",
      ),
      ...(SEES_WAITING ? ["Work", "Blocked", "Preempted"] : []).map((name) =>
        column.time(name, (row) => row[name.toLowerCase()]),
      ),
      column.time("Time", (row) => row.time),
      column.count(
        "Calls",
        (row) => callsOf(row.part, hidden),
        (row) => row.isPartial,
      ),
      column.text("Start function", startsText),
    ];
  });

  // A search opens the kinds in which it finds only some of the threads.
  #rows = remembered((kinds, query) =>
    kinds.filter((row) => {
      const matches = (each) => holds(each.label, query) || holds(startsText(each), query);
      const members = matches(row) ? row.members : row.members?.filter(matches);
      const isOpen = members && (!matches(row) || state.list("open").includes(row.part.key));
      row.inner = isOpen ? (sorted) => [row.together, ...sorted(members)] : null;
      return matches(row) || members?.length;
    }),
  );
}
