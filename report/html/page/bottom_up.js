// A tree of paths turned over: below each function that has self time stand its callers, and
// theirs. The whole of it can be the square of the paths in size, so it grows only where it is
// looked at.
"use strict";

const FINEST_PART = 4000; // of the frame that fills the width
const MOST_STEPS = 2e6; // of one growth

class BottomUpTree extends FrameTree {
  // By node that has yet to get its children: {end, wait, at} for each path that it stands for.
  // `end` is its node in the top-down tree, and `at` is how far up from there it has been followed.
  #trails = new Map();

  constructor(topDown) {
    super();
    Object.assign(this, {topDown, unkeptTime: topDown.unkeptTime});
    Object.assign(this.root, {total: topDown.root.total, wait: topDown.root.wait});
    const ends = topDown.nodes.filter((node) => node.self > 0);
    this.#branch(
      this.root,
      ends.map((at) => ({at, end: at, wait: at.wait - sumOf(at.children, (child) => child.wait)})),
    );
  }

  #branch(node, trails) {
    for (const [id, group] of groupBy(trails, (trail) => trail.at.id)) {
      const child = this.addNode(node, id);
      for (const {end, wait} of group) {
        child.total += end.self;
        child.wait += wait;
      }
      this.#trails.set(child, group);
    }
  }

  childrenOf(node) {
    const trails = this.#trails.get(node);
    if (trails) {
      this.#trails.delete(node);
      for (const trail of trails) trail.at = trail.at.parent;
      this.#branch(
        node,
        trails.filter((trail) => trail.at.parent),
      );
    }
    return node.children;
  }

  growUnder(top) {
    const waiting = [top];
    let steps = 0;
    for (const node of waiting) {
      if (node.total * FINEST_PART < top.total || steps > MOST_STEPS) continue;
      steps += this.#trails.get(node)?.length ?? 0;
      for (const child of this.childrenOf(node)) waiting.push(child);
    }
    this.layOut();
  }

  hasMoreUnder(node) {
    return this.#trails.get(node)?.some((trail) => trail.at.parent.parent) ?? false;
  }

  endOfTrunk() {
    return this.root;
  }

  timeUnder(ids) {
    return this.topDown.timeUnder(ids);
  }
}
