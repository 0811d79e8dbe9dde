// Paints the part of a flame graph that is in view.
"use strict";

const FRAME_HEIGHT = 19;
const NARROWEST_FRAME = 0.4;
const WAIT_BAR_HEIGHT = 3;

class FlamePainter {
  // A painter lasts for one picture, so it follows the theme and the size of the view.
  constructor(canvas, width, height) {
    const {context, read} = freshCanvas(canvas, width, height);
    Object.assign(this, {width, height, context, read});
    this.colours = {
      text: read("text"),
      quiet: read("quiet"),
      accent: read("accent"),
      onAccent: read("on-accent"),
      ink: read("frame-ink"),
      faded: read("frame-faded"),
      match: read("frame-match"),
      wait: read("wait-bar"),
      saturation: Number(read("frame-saturation")),
      lightness: Number(read("frame-lightness")),
    };
    this.hatching = this.#makeHatching();
  }

  // `graph` is a FlameGraph, and `top` is how far it has been scrolled.
  paint(graph, top) {
    const end = Math.min(graph.tree.levels.length, (top + this.height) / FRAME_HEIGHT);
    for (let depth = Math.floor(top / FRAME_HEIGHT); depth < end; depth++) {
      this.#paintLevel(graph, graph.tree.levels[depth], depth * FRAME_HEIGHT - top);
    }
  }

  // Frames too narrow to draw share a pixel's column, or their time would look like their caller's
  // own. One that is selected or found colours the column, however little of it it covers.
  #paintLevel(graph, level, y) {
    const {zoomed, selected, found} = graph;
    const scale = this.width / zoomed.total;
    const coverage = new Float32Array(this.width);
    const highlighted = new Map();
    for (const node of level) {
      if (!overlaps(node, zoomed)) continue;
      const x = Math.max(0, (node.start - zoomed.start) * scale);
      const width = Math.min(this.width, node.total * scale);
      if (width >= NARROWEST_FRAME) {
        this.#paintFrame(graph, node, x, y, width);
      } else {
        coverage[Math.floor(x)] += width;
        if (node.id === selected || found?.has(node.id)) highlighted.set(Math.floor(x), node);
      }
    }
    this.context.fillStyle = this.colours.quiet;
    coverage.forEach((covered, x) => {
      if (!covered) return;
      this.context.globalAlpha = Math.min(covered, 1) / 2;
      this.context.fillRect(x, y, 1, FRAME_HEIGHT - 1);
    });
    this.context.globalAlpha = 1;
    highlighted.forEach((node, x) => this.#paintFrame(graph, node, x, y, NARROWEST_FRAME));
  }

  #paintFrame(graph, node, x, y, width) {
    const {context, colours} = this;
    const [fill, ink] = this.#frameColours(graph, node);
    context.fillStyle = fill;
    context.fillRect(x, y, width > 2 ? width - 1 : width, FRAME_HEIGHT - 1);
    if (graph.look.showsWaits && node.wait) {
      context.fillStyle = colours.wait;
      const top = y + FRAME_HEIGHT - 1 - WAIT_BAR_HEIGHT;
      context.fillRect(x, top, (Math.max(width - 1, 0) * node.wait) / node.total, WAIT_BAR_HEIGHT);
    }
    if (node === graph.pointed || (graph.look.fill && node.parent && node.id === graph.selected)) {
      context.strokeStyle = colours.text;
      context.lineWidth = 2;
      context.strokeRect(x + 1, y + 1, Math.max(width - 3, 1), FRAME_HEIGHT - 3);
    }
    if (width < NARROWEST_LABEL) return;
    context.fillStyle = ink;
    context.fillText(this.#label(graph, node, width - 9), x + 4, y + FRAME_HEIGHT / 2);
  }

  #frameColours({found, selected, zoomed, look}, node) {
    const {colours} = this;
    if (node.id === NO_FUNCTION) return [this.hatching, colours.text];
    if (look.fill) {
      const isFaded = found && !found.has(node.id);
      return isFaded ? [colours.faded, colours.quiet] : [look.fill(node, this.read), colours.text];
    }
    if (node.parent && node.id === selected) return [colours.accent, colours.onAccent];
    if (found?.has(node.id)) return [colours.match, colours.ink];
    if (found || !node.parent || node.depth < zoomed.depth) return [colours.faded, colours.quiet];
    // Steps of the golden ratio keep neighbouring ids apart in colour.
    const hue = look.firstHue + 36 * ((node.id * 0.618034) % 1);
    const lightness = colours.lightness + (node.id % 3) * 2;
    return [`hsl(${hue} ${colours.saturation}% ${lightness}%)`, colours.ink];
  }

  #label({look}, node, room) {
    const tag = look.tag(node);
    const name = nodeName(node);
    const choices = node.id ? labelChoices(node.id, tag) : [`${name}  ${tag}`, name];
    return fittingText(this.context, choices, room);
  }

  #makeHatching() {
    const size = 6;
    const tile = element("canvas", {width: size, height: size});
    const context = tile.getContext("2d");
    context.fillStyle = this.colours.faded;
    context.fillRect(0, 0, size, size);
    context.fillStyle = this.colours.quiet;
    context.globalAlpha = 0.4;
    for (let i = 0; i < size; i++) context.fillRect(i, size - 1 - i, 1, 1);
    return this.context.createPattern(tile, "repeat");
  }
}
