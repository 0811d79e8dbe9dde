// The flame graph's behaviour: zooming, pointing and moving by mouse and by keyboard.
"use strict";

const FLAME_HINT = "Click a frame to zoom in, or use the arrow keys, Enter and Escape.";

class FlameGraph {
  tree = null;
  zoomed = null; // the node that fills the width
  pointed = null; // the node under the mouse or the keyboard's cursor
  selected = null; // a function's id
  found = null; // the ids that the search found
  #view = byId("flame-view");

  // The `look` gives the words and colours. `tag(node)` follows the name in a frame, and
  // `figures(node)` follows it in the status line. `summary()` says what the whole graph is.
  // Colours start from `firstHue`, unless there is `fill(node, read)`, where `read` gives those of
  // the styles. With `showsWaits`, a bar along each frame is the part that was spent waiting.
  constructor(look) {
    this.look = look;
    const view = this.#view;
    const canvas = (this.canvas = view.querySelector("canvas"));
    canvas.addEventListener("mousemove", (event) => this.#point(this.#nodeUnder(event)));
    canvas.addEventListener("mouseleave", () => this.#point(null));
    canvas.addEventListener("click", (event) => {
      if (!isRepeatedClick(event)) this.#pick(this.#nodeUnder(event));
    });
    view.addEventListener("keydown", (event) => this.#onKey(event));
    view.addEventListener("scroll", () => this.paint());
    onClick("flame-reset", () => state.go({zoom: null}));
    onClick("flame-fold", () => state.go({fold: !state.flag("fold")}));
    new ResizeObserver(() => this.#refit()).observe(view);
  }

  show(tree, selected, found) {
    Object.assign(this, {selected, found});
    byId("flame-fold").ariaPressed = state.flag("fold");
    this.#showZoom(tree, state.text("zoom"));
    this.#showSummary(tree, found);
    this.#describe(this.pointed);
    this.paint();
  }

  #showZoom = remembered((tree, path) => {
    const isNewTree = tree !== this.tree;
    this.tree = tree;
    this.zoomed = tree.follow(idsInPath(path));
    tree.growUnder(this.zoomed);
    byId("flame-reset").disabled = !this.zoomed.parent;
    if (isNewTree) {
      this.pointed = null;
      this.#view.style.setProperty("--wanted-height", `${tree.levels.length * FRAME_HEIGHT}px`);
    }
    this.#refit();
    if (isNewTree) this.#view.scrollTop = 0;
    this.#bringNearTop(isNewTree && !this.zoomed.parent ? tree.endOfTrunk() : this.zoomed);
  });

  #showSummary = remembered((tree, found) => {
    const share = (time) => shareText(time, tree.root.total);
    byId("flame-summary").textContent = joinFacts(
      this.look.summary(),
      found && `${share(tree.timeUnder(found))} in or under matches`,
      tree.unkeptTime && `${share(tree.unkeptTime)} in paths not kept (hatched)`,
    );
  });

  paint() {
    const {clientWidth, clientHeight, scrollTop} = this.#view;
    if (!this.tree || !clientWidth) return;
    new FlamePainter(this.canvas, clientWidth, clientHeight).paint(this, scrollTop);
  }

  // Lets the view scroll only as deep as there is anything to see.
  #refit() {
    if (!this.tree || !this.#view.clientWidth) return;
    const least = (this.zoomed.total * NARROWEST_FRAME) / this.#view.clientWidth;
    const depth = this.tree.levels.findLastIndex(
      (level) => sumOf(level, (node) => (overlaps(node, this.zoomed) ? node.total : 0)) >= least,
    );
    byId("flame-extent").style.height = `${(depth + 1) * FRAME_HEIGHT}px`;
    this.paint();
  }

  // A few callers stay in view, as the way back out.
  #bringNearTop(node) {
    const view = this.#view;
    const top = node.depth * FRAME_HEIGHT;
    if (top < view.scrollTop || top > view.scrollTop + view.clientHeight * 0.6) {
      view.scrollTop = top - 3 * FRAME_HEIGHT;
    }
  }

  #pick(node) {
    if (!node) return;
    state.go({...(node.total && {zoom: pathText(node)}), ...(node.id && {selected: node.id})});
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
    const figures = joinFacts(
      this.look.figures(node),
      isThrottled(node.id) && "throttled: later calls are their caller's time",
      node.id === NO_FUNCTION && "the tables count these calls under their own functions",
    );
    status.replaceChildren(
      element("b", "", node.id ? briefLabel(node.id) : nodeName(node)),
      `  ${figures}`,
    );
  }

  #nodeUnder({offsetX, offsetY}) {
    const depth = Math.floor((offsetY + this.#view.scrollTop) / FRAME_HEIGHT);
    const time = this.zoomed.start + (this.zoomed.total * offsetX) / this.#view.clientWidth;
    return this.tree.nodeAt(depth, time);
  }

  #neighbour(node, key) {
    const level = this.tree.levels[node.depth];
    switch (key) {
      case "ArrowUp":
        return node.parent;
      case "ArrowDown":
        return node.children[0];
      case "ArrowLeft":
        return level[level.indexOf(node) - 1];
      case "ArrowRight":
        return level[level.indexOf(node) + 1];
    }
  }

  #moveTo(node) {
    if (!node) return;
    if (node.total && !overlaps(node, this.zoomed)) state.adjust({zoom: pathText(node)});
    scrollToShow(this.#view, node.depth * FRAME_HEIGHT, FRAME_HEIGHT, 0);
    this.#point(node);
  }

  #onKey(event) {
    if (isShortcut(event)) return;
    const node = this.pointed ?? this.zoomed;
    if (event.key.startsWith("Arrow")) {
      this.#moveTo(this.#neighbour(node, event.key));
    } else if (event.key === "Enter") {
      this.#pick(node);
    } else if (event.key === "Escape") {
      state.go({zoom: null});
    } else {
      return;
    }
    event.preventDefault();
  }
}
