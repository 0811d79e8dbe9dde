// The flame graph's behaviour: zooming, pointing and moving by mouse and by keyboard.
"use strict";

const FLAME_HINT = "Click a frame to zoom in, or use the arrow keys, Enter and Escape.";
// The heading, the status line and the borders.
const FLAME_SURROUND_HEIGHT = 66;

class FlameGraph {
  tree = null;
  zoomed = null;    // the node that fills the width
  pointed = null;   // the node under the mouse or the keyboard's cursor
  selected = null;  // a function's id
  found = null;     // the ids that the search found
  #view = byId("flame-view");

  // `onSelect` is given the id of a function that the reader picks. A `look` replaces the usual
  // colours and figures: `fill(node, read)` gives a colour, where `read` gives those of the styles;
  // `tag(node)` follows the name in a frame; and `figures(node)` follows it in the status line.
  constructor(onSelect, look = null) {
    Object.assign(this, {onSelect, look});
    const view = this.#view, canvas = this.canvas = view.querySelector("canvas");
    canvas.addEventListener("mousemove", (event) => this.#point(this.#nodeUnder(event)));
    canvas.addEventListener("mouseleave", () => this.#point(null));
    canvas.addEventListener("click", (event) => this.#pick(this.#nodeUnder(event)));
    view.addEventListener("keydown", (event) => this.#onKey(event));
    view.addEventListener("scroll", () => this.paint());
    byId("flame-reset").addEventListener("click", () => this.#zoom(this.tree.root));
    new ResizeObserver(() => this.#refit()).observe(view);
  }

  show(tree) {
    this.tree = tree;
    this.pointed = null;
    const height = tree.levels.length * FRAME_HEIGHT + FLAME_SURROUND_HEIGHT;
    byId("flame").style.setProperty("--wanted-height", `${height}px`);
    this.#zoom(tree.root);
    this.#bringNearTop(tree.endOfTrunk());
  }

  highlight(selected, found) {
    Object.assign(this, {selected, found});
    const {root, unkeptTime} = this.tree;
    byId("flame-summary").textContent = joinFacts(
      timeText(root.total),
      found && `${shareText(this.tree.timeUnder(found), root.total)} in or under matches`,
      unkeptTime && `${shareText(unkeptTime, root.total)} in paths not kept (hatched)`);
    this.paint();
  }

  paint() {
    const {clientWidth, clientHeight, scrollTop} = this.#view;
    if (!this.tree || !clientWidth) return;
    new FlamePainter(this.canvas, clientWidth, clientHeight).paint(this, scrollTop);
  }

  // Lets the view scroll only as deep as there is anything to see.
  #refit() {
    if (!this.tree) return;
    const least = (this.zoomed.total * NARROWEST_FRAME) / this.#view.clientWidth;
    const depth = this.tree.levels.findLastIndex(
      (level) => sumOf(level, (node) => (overlaps(node, this.zoomed) ? node.total : 0)) >= least);
    byId("flame-extent").style.height = `${(depth + 1) * FRAME_HEIGHT}px`;
    this.paint();
  }

  #zoom(node) {
    this.zoomed = node;
    byId("flame-reset").disabled = !node.parent;
    this.#refit();
    this.#bringNearTop(node);
    this.#describe(this.pointed);
  }

  // A few callers stay in view, as the way back out.
  #bringNearTop(node) {
    const view = this.#view, top = node.depth * FRAME_HEIGHT;
    if (top < view.scrollTop || top > view.scrollTop + view.clientHeight * 0.6) {
      view.scrollTop = top - 3 * FRAME_HEIGHT;
    }
  }

  #pick(node) {
    if (!node) return;
    if (node.total) this.#zoom(node);
    if (node.id) this.onSelect(node.id);
  }

  #point(node) {
    if (node === this.pointed) return;
    this.pointed = node;
    this.#describe(node);
    this.paint();
  }

  #describe(node) {
    const status = byId("flame-status");
    if (!node) return status.replaceChildren(element("span", "quiet", FLAME_HINT));
    const figures = (node.id !== NO_FUNCTION && this.look?.figures(node)) || joinFacts(
      `${timeText(node.total)} (${shareText(node.total, this.tree.root.total)})`,
      node.id && `self ${timeText(node.self)}`,
      node.parent && callsText(node.calls),
      node.id === NO_FUNCTION && "the tables count these calls under their own functions");
    status.replaceChildren(element("b", "", nodeName(node)), `  ${figures}`);
  }

  #nodeUnder({offsetX, offsetY}) {
    const depth = Math.floor((offsetY + this.#view.scrollTop) / FRAME_HEIGHT);
    const time = this.zoomed.start + (this.zoomed.total * offsetX) / this.#view.clientWidth;
    return this.tree.nodeAt(depth, time);
  }

  #neighbour(node, key) {
    const level = this.tree.levels[node.depth];
    switch (key) {
      case "ArrowUp": return node.parent;
      case "ArrowDown": return node.children[0];
      case "ArrowLeft": return level[level.indexOf(node) - 1];
      case "ArrowRight": return level[level.indexOf(node) + 1];
    }
  }

  #moveTo(node) {
    if (!node) return;
    if (node.total && !overlaps(node, this.zoomed)) this.#zoom(node);
    scrollToShow(this.#view, node.depth * FRAME_HEIGHT, FRAME_HEIGHT, 0);
    this.#point(node);
  }

  #onKey(event) {
    if (event.altKey) return;  // the browser's Back and Forward
    const node = this.pointed ?? this.zoomed;
    if (event.key.startsWith("Arrow")) {
      this.#moveTo(this.#neighbour(node, event.key));
    } else if (event.key === "Enter") {
      this.#pick(node);
    } else if (event.key === "Escape") {
      this.#zoom(this.tree.root);
    } else {
      return;
    }
    event.preventDefault();
  }
}
