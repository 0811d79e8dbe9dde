// The report's flame graph: which tree it draws, and the words for its frames.
"use strict";

// A graph whose waits may be misplaced by more than this part of it says so.
const NOTABLE_DOUBT = 0.01;
// Less of a frame than this would be written as 0%.
const LEAST_WAIT = 0.005;

function pathTreeOf(part, hidden, kind, merged, folds) {
  const threads = part.threads.map((thread) => pathsWithWaits(thread, hidden));
  const tree = new PathTree(
    threads.map((data) => data.paths),
    {merged, folds, weigh: kind.weigh},
  );
  tree.isEstimate =
    kind !== TIME_KINDS.both &&
    sumOf(threads, (data) => data.doubt) > NOTABLE_DOUBT * tree.wholeTime;
  return tree;
}

// Each function's work or waiting with that of its callees, which only the paths can tell.
const timesWithCallees = remembered((part, hidden, kind) => {
  const {nodes, isEstimate, unkeptTime} = pathTreeOf(part, hidden, kind, null, false);
  const outermost = findOutermost(
    nodes.map((node) => node.parent?.index ?? -1),
    nodes.map((node) => node.id),
  );
  const times = new Map();
  for (const {id, index, total} of nodes) {
    if (outermost[index]) times.set(id, (times.get(id) ?? 0) + total);
  }
  return {times, isEstimate: isEstimate || unkeptTime > 0};
});

class CallPaths {
  #flame = new FlameGraph(this);
  #selected = null;
  #topDown = remembered(pathTreeOf);
  #turned = remembered((tree, isBottomUp) => (isBottomUp ? new BottomUpTree(tree) : tree));

  constructor() {
    onClick("flame-merge", () =>
      state.go({merge: this.merged ? null : this.#selected, selected: this.#selected, zoom: null}),
    );
    onClick("flame-turn", () => state.go({up: !state.flag("up"), zoom: null}));
  }

  show(part, hidden, kind, selected, found) {
    const merged = hidden.has[functionIn("merge")] ? null : functionIn("merge");
    const isBottomUp = state.flag("up");
    const topDown = this.#topDown(part, hidden, kind, merged, state.flag("fold"));
    Object.assign(this, {
      kind,
      merged,
      isBottomUp,
      topDown,
      tree: this.#turned(topDown, isBottomUp),
    });
    this.#selected = selected;
    byId("flame-turn").ariaPressed = isBottomUp;
    Object.assign(byId("flame-merge"), {
      disabled: !(merged ?? selected),
      ariaPressed: Boolean(merged),
    });
    this.#flame.show(this.tree, selected, found);
  }

  // The rest is a FlameGraph's `look`.

  get firstHue() {
    return this.kind.firstHue;
  }

  get showsWaits() {
    return this.kind === TIME_KINDS.both;
  }

  tag(node) {
    return (this.topDown.isEstimate && node.parent ? "~" : "") + timeText(node.total);
  }

  summary() {
    const {root, wholeTime, isEstimate} = this.topDown;
    const {noun} = this.kind;
    const share = `${shareText(root.total, wholeTime)} of all ${noun}`;
    const calls = this.merged && ` in the merged calls of ${briefLabel(this.merged)}, ${share}`;
    return joinFacts(
      timeText(root.total) + (this.showsWaits ? "" : ` of ${noun}`) + (calls || ""),
      this.isBottomUp && "callers are below callees",
      this.showsWaits && root.wait > LEAST_WAIT * root.total && "blue bars are waiting",
      isEstimate && "~ divided among paths by estimate",
    );
  }

  #shares({total}) {
    const ofAll = `${shareText(total, this.topDown.wholeTime)} of all ${this.kind.noun}`;
    return this.merged
      ? `${shareText(total, this.tree.root.total)} of the merged calls, ${ofAll}`
      : ofAll;
  }

  figures(node) {
    const waiting =
      this.showsWaits &&
      node.wait > LEAST_WAIT * node.total &&
      `about ${Math.round((100 * node.wait) / node.total)}% waiting`;
    const time = `${this.tag(node)} (${this.#shares(node)})`;
    if (!node.parent) return joinFacts(time, waiting);
    if (this.isBottomUp) return joinFacts(time, this.#whoseTime(node), waiting);
    return joinFacts(
      time,
      node.id && `self ${timeText(node.self)}`,
      callsText(node.calls, node.isPartial),
      waiting,
    );
  }

  #whoseTime(node) {
    let first = node;
    while (first.depth > 1) first = first.parent;
    const name = first.id ? briefLabel(first.id) : nodeName(first);
    return joinFacts(
      first === node ? "its own" : `spent in ${name} on this path`,
      this.tree.hasMoreUnder(node) && "zoom in for its callers",
    );
  }
}
