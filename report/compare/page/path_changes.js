// Pairs the call paths of the two profiles, and tells a flame graph how to show their changes.
"use strict";

const ABSENT = {calls: 0, self: 0, total: 0, children: []};
const UNKNOWN = {calls: null, self: null, total: null, children: []};
const PATH_MEASURES = ["total", "self", "calls"].map(measureNamed);

// Gives each node its `twin` in the other tree. A path that is missing there may be among those
// that were not kept.
function findTwins(tree, other) {
  tree.root.twin = other.nodes.length > 1 ? other.root : UNKNOWN;
  for (const node of tree.nodes) {
    const twins = new Map(node.twin.children.map((child) => [child.id, child]));
    const missing = node.twin === UNKNOWN || twins.has(NO_FUNCTION) ? UNKNOWN : ABSENT;
    for (const child of node.children) child.twin = twins.get(child.id) ?? missing;
  }
}

const pairedTrees = remembered((folds) => {
  let index = 0;
  const [old, fresh] = profile.sides.map(
    ({threadCount}) =>
      new PathTree(
        Array.from({length: threadCount}, () => readPaths(index++)),
        {folds},
      ),
  );
  findTwins(old, fresh);
  findTwins(fresh, old);
  const countsCalls = [old, fresh].every(({nodes}) => nodes.every((node) => node.calls !== null));
  return {old, new: fresh, countsCalls};
});

class PathChanges {
  colourings = profile.measures.filter((each) => each === METRIC || isKnown(wholeRow[each.label]));

  // Whose paths are drawn.
  get side() {
    return state.choice("side", ["new", "old"]);
  }

  // Whose change gives the colours.
  get measure() {
    return this.colourings.find((each) => each.label === state.text("colour")) ?? METRIC;
  }

  get trees() {
    return pairedTrees(state.flag("fold"));
  }

  get tree() {
    return this.trees[this.side];
  }

  // Otherwise a frame shows the change of its function as a whole.
  isOfPaths(measure) {
    return PATH_MEASURES.includes(measure) && (measure.isTime || this.trees.countsCalls);
  }

  #change(node, measure) {
    const {label} = measure;
    if (!node.parent) return wholeRow[label];
    if (!this.isOfPaths(measure)) return functionRows.get(node.id)?.[label];
    const [old, fresh] = this.side === "new" ? [node.twin, node] : [node, node.twin];
    const status = old === ABSENT ? "new" : fresh === ABSENT ? "vanished" : "";
    const change = {old: old[label], new: fresh[label], status};
    change.chance = measure.isTime && isWithinError(change);
    return change;
  }

  // The rest is a FlameGraph's `look`.

  fill(node, read) {
    const change = this.#change(node, this.measure);
    if (!change || change.chance || !riseOf(change)) return read("frame-same");
    // The root makes a change of a tenth plain to see.
    const strength = Math.sqrt(Math.min(1, Math.abs(Math.log2(change.new / change.old))));
    const end = read(riseOf(change) > 0 ? "frame-rose" : "frame-fell");
    return `color-mix(in srgb, ${end} ${Math.round(100 * strength)}%, ${read("frame-same")})`;
  }

  tag(node) {
    const change = this.#change(node, this.measure);
    return change && isKnown(change) && riseOf(change) ? percentText(change) : "";
  }

  summary() {
    return timeText(this.tree.root.total);
  }

  figures(node) {
    if (node.id === NO_FUNCTION) return timeText(node.total);
    const measures = [...new Set([this.measure, ...PATH_MEASURES])];
    return joinFacts(
      ...measures.map((measure) => {
        if (!node.parent && measure.label === "self") return "";
        const change = this.#change(node, measure);
        const text = change && changeText(change, measure);
        return text && node.parent && !this.isOfPaths(measure) ? `${text} in all paths` : text;
      }),
    );
  }
}
