// Merges threads' call paths into one tree, and lays it out. Nothing here recurses, as a tree may
// be as deep as it is large.
"use strict";

// A node's `wait` is the part of its total that was not work. It `isPartial` if throttling has
// kept calls from it.
function newNode(parent, id, index) {
  const depth = parent ? parent.depth + 1 : 0;
  return {
    parent,
    id,
    index,
    depth,
    children: [],
    calls: 0,
    self: 0,
    total: 0,
    wait: 0,
    start: 0,
    isPartial: false,
  };
}

// What a flame graph draws.
class FrameTree {
  root = newNode(null, null, 0);
  nodes = [this.root]; // parents first
  levels = [];
  unkeptTime = 0;

  addNode(parent, id) {
    const node = newNode(parent, id, this.nodes.length);
    parent.children.push(node);
    this.nodes.push(node);
    return node;
  }

  // These two are for a tree that is built only as far as it is looked at.

  childrenOf(node) {
    return node.children;
  }

  growUnder() {}

  // Gives each node its `start`, heaviest first and marked last, and lists those of each depth.
  layOut() {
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

  // The node at the end of a path of ids, or the nearest that this tree has. The path may come from
  // a tree in which recursion was folded and here is not, or the other way round.
  follow(ids) {
    const childOf = (node, id) =>
      this.childrenOf(node).find((each) => each.id === id && each.total);
    let node = this.root;
    let missing = null;
    for (const id of ids) {
      if (id === missing) continue;
      let above = node;
      while (above && id !== node.id && !childOf(above, id)) above = childOf(above, node.id);
      const next = above && childOf(above, id);
      missing = next ? null : id;
      node = next ?? node;
    }
    return node;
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
}

class PathTree extends FrameTree {
  wholeTime = 0; // of all the paths, even if the tree has only one function's

  // `pathLists` has each thread's paths. With `merged`, the tree has only that function's outermost
  // calls, gathered into one. With `folds`, a function's calls of itself join the node that made
  // them. `weigh` gives the self time that counts of a path.
  constructor(pathLists, {merged = null, folds = false, weigh = (path) => path.self}) {
    super();
    const known = new Map();
    for (const paths of pathLists) {
      const placed = [];
      for (const path of paths) {
        const isTop = merged ? path.id === merged : path.parent < 0;
        const parent = placed[path.parent] ?? (isTop ? this.root : null);
        const isFolded = folds && parent?.id === path.id;
        const node = parent && (isFolded ? parent : this.#child(known, parent, path.id));
        placed.push(node);
        this.wholeTime += weigh(path);
        if (!node) continue;
        node.calls = addAmounts(node.calls, path.calls);
        node.self += weigh(path);
        node.wait += path.wait;
      }
    }
    this.#addUp();
    this.layOut();
  }

  #child(known, parent, id) {
    const key = pairKey(parent.index, id);
    let node = known.get(key);
    if (!node) {
      known.set(key, (node = this.addNode(parent, id)));
      node.isPartial = parent.isPartial || isThrottled(id);
    }
    return node;
  }

  #addUp() {
    for (let i = this.nodes.length - 1; i > 0; i--) {
      const node = this.nodes[i];
      node.total += node.self;
      node.parent.total += node.total;
      node.parent.wait += node.wait;
      if (node.id === NO_FUNCTION) this.unkeptTime += node.self;
    }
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

// For each node of a forest, whether no node above it has its key. `parents` are indexes, or -1,
// and come before their children. Numbering the nodes depth first makes each one's descendants a
// range.
function findOutermost(parents, keys) {
  const count = parents.length;
  const sizes = new Uint32Array(count).fill(1);
  for (let i = count - 1; i >= 0; i--) if (parents[i] >= 0) sizes[parents[i]] += sizes[i];
  const order = new Uint32Array(count);
  const nextPlace = new Uint32Array(count + 1);
  for (let i = 0; i < count; i++) {
    const place = nextPlace[parents[i] + 1];
    order[place] = i;
    nextPlace[i + 1] = place + 1;
    nextPlace[parents[i] + 1] += sizes[i];
  }
  const outermost = new Uint8Array(count);
  const openUntil = new Map();
  order.forEach((node, place) => {
    if (place < openUntil.get(keys[node])) return;
    outermost[node] = 1;
    openUntil.set(keys[node], place + sizes[node]);
  });
  return outermost;
}

const overlaps = (one, other) =>
  one.start < other.start + other.total && other.start < one.start + one.total;

function nodeName(node) {
  if (!node.parent) return "all";
  if (node.id === NO_FUNCTION) return "(paths not kept)";
  return functionName(node.id) + distinctionOf(node.id);
}

// A node's path as the address has it: `1.7x3.9` for the ids 1, 7, 7, 7 and 9.
function pathText(node) {
  const runs = [];
  for (; node.parent; node = node.parent) {
    if (runs.at(-1)?.id !== node.id) runs.push({id: node.id, count: 0});
    runs.at(-1).count++;
  }
  return runs
    .reverse()
    .map(({id, count}) => (count > 1 ? `${id}x${count}` : id))
    .join(".");
}

function* idsInPath(text) {
  for (const [, id, count = 1] of text.matchAll(/(\d+)(?:x(\d{1,6}))?/g)) {
    for (let i = 0; i < count; i++) yield Number(id);
  }
}
