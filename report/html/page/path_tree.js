// Merges threads' call paths into one tree, and lays it out. Nothing here recurses, as a tree may
// be as deep as it is large.
"use strict";

class PathTree {
  // With `mergedFunction`, the tree has only that function's outermost calls, gathered into one.
  // With `foldsRecursion`, a function's calls of itself join the node that made them.
  constructor(threads, mergedFunction, foldsRecursion) {
    this.root = PathTree.#newNode(null, null);
    this.nodes = [this.root];  // parents first
    const known = new Map();
    for (const thread of threads) {
      const placed = [];
      forEachPath(thread, (index, parentIndex, id, calls, self) => {
        const isTop = mergedFunction ? id === mergedFunction : parentIndex < 0;
        const parent = placed[parentIndex] ?? (isTop ? this.root : null);
        placed.push(null);
        if (!parent) return;
        const isFolded = foldsRecursion && parent.id === id;
        const node = placed[index] = isFolded ? parent : this.#child(known, parent, id);
        node.calls = node.calls === null || calls === null ? null : node.calls + calls;
        node.self += self;
      });
    }
    this.#addUp();
    this.#layOut();
  }

  static #newNode(parent, id, index = 0) {
    const depth = parent ? parent.depth + 1 : 0;
    return {parent, id, index, depth, children: [], calls: 0, self: 0, total: 0, start: 0};
  }

  #child(known, parent, id) {
    const key = parent.index * profile.functions.length + id;
    let node = known.get(key);
    if (!node) {
      node = PathTree.#newNode(parent, id, this.nodes.length);
      known.set(key, node);
      parent.children.push(node);
      this.nodes.push(node);
    }
    return node;
  }

  #addUp() {
    this.unkeptTime = 0;
    for (let i = this.nodes.length - 1; i > 0; i--) {
      const node = this.nodes[i];
      node.total += node.self;
      node.parent.total += node.total;
      if (node.id === NO_FUNCTION) this.unkeptTime += node.self;
    }
  }

  // Gives each node its `start`, heaviest first and marked last, and lists those of each depth.
  #layOut() {
    const weight = (node) => (node.id === NO_FUNCTION ? -1 : node.total);
    this.levels = [];
    for (let level = [this.root]; level.length; level = level.flatMap((node) => node.children)) {
      this.levels.push(level);
      for (const node of level) {
        node.children.sort((one, other) => weight(other) - weight(one));
        let start = node.start;
        for (const child of node.children) {
          child.start = start;
          start += child.total;
        }
      }
    }
  }

  // The last of the outer calls that each hold nearly all the time, and so say nothing about it.
  endOfTrunk() {
    let node = this.root;
    while (node.children[0]?.total > 0.9 * this.root.total) node = node.children[0];
    return node;
  }

  nodeAt(depth, time) {
    return this.levels[depth]?.find((node) => node.start <= time && time < node.start + node.total);
  }

  // The time in or under the functions of a set, counting nested calls once.
  timeUnder(ids) {
    const covered = new Uint8Array(this.nodes.length);
    let time = 0;
    for (const node of this.nodes) {
      if (node.parent && covered[node.parent.index]) {
        covered[node.index] = 1;
      } else if (ids.has(node.id)) {
        covered[node.index] = 1;
        time += node.total;
      }
    }
    return time;
  }
}

const overlaps = (one, other) =>
  one.start < other.start + other.total && other.start < one.start + one.total;

function nodeName(node) {
  if (!node.parent) return "all";
  return node.id === NO_FUNCTION ? "(paths not kept)" : profile.functions[node.id].name;
}
