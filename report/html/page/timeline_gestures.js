// Moves the timeline's range by dragging, by the wheel and by keys. The range is in the state.
"use strict";

const SHORTEST_RANGE = 100;
const LEAST_DRAG = 4; // pixels; less is a click
const ZOOM_STEP = 0.6;
const PAN_STEP = 0.2;

function rangeWithin(from, length) {
  const kept = clamp(Math.round(length), SHORTEST_RANGE, timelineEnd());
  const start = clamp(Math.round(from), 0, timelineEnd() - kept);
  return {from: start, to: start + kept};
}

function currentRange() {
  const from = state.number("from") ?? 0;
  const to = Math.min(state.number("to") ?? Infinity, timelineEnd());
  return to > from ? rangeWithin(from, to - from) : rangeWithin(0, timelineEnd());
}

// The time at `across`, from 0 to 1 of the width, stays where it is.
function zoomRange(factor, across = 0.5) {
  const {from, to} = currentRange();
  const length = clamp((to - from) * factor, SHORTEST_RANGE, timelineEnd());
  state.adjust(rangeWithin(from + (to - from - length) * across, length));
}

// By a part of the width.
function panRange(part, {from, to} = currentRange()) {
  state.adjust(rangeWithin(from + (to - from) * part, to - from));
}

const resetRange = () => state.go({from: null, to: null});

const RANGE_KEYS = {
  "w": () => zoomRange(ZOOM_STEP),
  "+": () => zoomRange(ZOOM_STEP),
  "=": () => zoomRange(ZOOM_STEP),
  "s": () => zoomRange(1 / ZOOM_STEP),
  "-": () => zoomRange(1 / ZOOM_STEP),
  "a": () => panRange(-PAN_STEP),
  "d": () => panRange(PAN_STEP),
  "escape": resetRange,
};

class TimelineGestures {
  #drag = null;
  // The press that is going on, or that just ended, is a drag and no click.
  hasDragged = false;

  // `onMark` is given the {start, end} that a drag along the axis has covered, and null at its end.
  constructor(view, canvas, onMark) {
    Object.assign(this, {view, canvas, onMark});
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", () => this.#end());
    view.addEventListener("wheel", (event) => this.#onWheel(event), {passive: false});
    onClick("timeline-in", RANGE_KEYS["+"]);
    onClick("timeline-out", RANGE_KEYS["-"]);
    onClick("timeline-reset", resetRange);
  }

  get isDragging() {
    return this.#drag !== null && this.hasDragged;
  }

  #across({clientX}) {
    const {left, width} = this.canvas.getBoundingClientRect();
    return clamp((clientX - left) / width, 0, 1);
  }

  timeUnder(event) {
    const {from, to} = currentRange();
    return from + (to - from) * this.#across(event);
  }

  #press(event) {
    if (event.button !== 0) return;
    this.hasDragged = false;
    this.#drag = {
      x: event.clientX,
      y: event.clientY,
      time: this.timeUnder(event),
      range: currentRange(),
      scrolled: this.view.scrollTop,
      marks: event.shiftKey || event.offsetY < LINE_HEIGHT,
    };
    this.canvas.setPointerCapture(event.pointerId);
  }

  #marked(event) {
    const times = [this.#drag.time, this.timeUnder(event)];
    return {start: Math.min(...times), end: Math.max(...times)};
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    this.hasDragged ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) >= LEAST_DRAG;
    if (!this.hasDragged) return;
    if (drag.marks) return this.onMark(this.#marked(event));
    this.view.scrollTop = drag.scrolled + drag.y - event.clientY;
    panRange((drag.x - event.clientX) / this.view.clientWidth, drag.range);
  }

  #release(event) {
    if (this.#drag?.marks && Math.abs(event.clientX - this.#drag.x) >= LEAST_DRAG) {
      const {start, end} = this.#marked(event);
      state.go(rangeWithin(start, end - start));
    }
    this.#end();
  }

  #end() {
    this.#drag = null;
    this.onMark(null);
  }

  // The plain wheel scrolls the lanes. A pinch on a touchpad comes as the wheel with Ctrl.
  #onWheel(event) {
    const {deltaX, deltaY} = event;
    const unit = event.deltaMode ? LINE_HEIGHT : 1;
    if (event.ctrlKey || event.metaKey) {
      zoomRange(Math.exp(clamp(deltaY * unit, -50, 50) / 100), this.#across(event));
    } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      panRange(((deltaX || deltaY) * unit) / this.view.clientWidth);
    } else {
      return;
    }
    event.preventDefault();
  }
}
