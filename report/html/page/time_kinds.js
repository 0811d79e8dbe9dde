// The switch between work, waiting and both.
"use strict";

const waitOf = (each) => addAmounts(each.blocked, each.preempted);

// `of` takes a row or an edge, and `weigh` a path. The `noun` is what a share is of.
const TIME_KINDS = {
  work: {
    name: "work",
    title: "Work",
    noun: "work",
    firstHue: 10,
    help: "The part of the self time that was spent on a processor",
    of: (each) => each.work,
    weigh: (path) => path.self - path.wait,
  },
  waiting: {
    name: "waiting",
    title: "Waiting",
    noun: "waiting",
    firstHue: 165,
    help: "The part of the self time that was spent blocked or preempted",
    of: waitOf,
    weigh: (path) => path.wait,
  },
  both: {
    name: "both",
    title: "Self",
    noun: "time",
    firstHue: 10,
    help: "tottime: without the callees that have rows of their own",
    of: (each) => each.self,
    weigh: (path) => path.self,
  },
};

// Some clocks do not see waiting, and a merged profile may see it in only some of its runs.
const SEES_WAITING =
  wholeBlock.edges.some((edge) => edge.self !== null) &&
  wholeBlock.edges.every((edge) => edge.self === null || waitOf(edge) !== null);

// With several threads, most of the time is often that of idle ones.
function currentTimeKind() {
  if (!SEES_WAITING) return TIME_KINDS.both;
  const usual = profile.threads.length > 1 ? "work" : "both";
  return TIME_KINDS[state.choice("time", Object.keys(TIME_KINDS), usual)];
}

function offerTimeKinds() {
  for (const choice of byId("time-kinds").children) {
    choice.addEventListener("click", () => state.go({time: choice.value}));
  }
}

function showTimeKind(kind) {
  for (const choice of byId("time-kinds").children) {
    choice.ariaPressed = TIME_KINDS[choice.value] === kind;
  }
}

// Paths keep self time but not its parts, so each gets the mix of its caller and callee in its
// thread. Marked paths get that of what is left. Returns how much time may have gone to a wrong
// path.
function giveWaits(paths, edges) {
  const byEnds = new Map(edges.map((edge) => [endsKey(edge), edge]));
  const left = {self: sumOf(edges, (edge) => edge.self), wait: sumOf(edges, waitOf)};
  const unplaced = [];
  let doubt = 0;
  const give = (path, self, wait) => {
    const part = self > 0 ? clamp(wait / self, 0, 1) : 0;
    path.wait = Math.round(path.self * part);
    if (path.self < 0.99 * self) doubt += Math.min(path.wait, path.self - path.wait);
  };
  for (const path of paths) {
    const edge = byEnds.get(pairKey(paths[path.parent]?.id ?? NO_FUNCTION, path.id));
    if (!edge) {
      unplaced.push(path);
      continue;
    }
    give(path, edge.self, waitOf(edge));
    left.self -= path.self;
    left.wait -= path.wait;
  }
  for (const path of unplaced) give(path, left.self, left.wait);
  return doubt;
}

// A thread's `paths` with their waits, and the `doubt` about those.
function pathsWithWaits(thread, hidden) {
  const data = threadData(thread, hidden);
  // A thread whose table was left out has only its own sums, which no path matches.
  const edges = data.edges ?? [{...thread, caller: -1, callee: NO_FUNCTION, self: thread.time}];
  data.doubt ??= SEES_WAITING ? giveWaits(data.paths, edges) : 0;
  return data;
}
