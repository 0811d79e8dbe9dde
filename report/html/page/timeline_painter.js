// Paints the part of the timeline that is in view.
"use strict";

const LINE_HEIGHT = 20;
const TICK_SPACING = 110;
const NARROWEST_SPAN = 2;
const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
];
// From the top of a span down.
const TIME_PARTS = ["work", "preempted", "blocked"];

// The axis, and the sections below it, stay at the top while the lanes scroll.
const pinnedHeight = () => (1 + sectionRows().rows.length) * LINE_HEIGHT;

// In the unit that suits `end`, with as many decimals as tell times `step` apart.
function momentText(time, step, end) {
  const [unit, name] = TIME_UNITS.find(([size]) => end >= size) ?? [1, "ns"];
  const decimals = clamp(Math.ceil(Math.log10(unit / step) - 1e-9), 0, 9);
  return `${(time / unit).toFixed(decimals)} ${name}`;
}

// Where waiting was not measured, a call is all of one colour that says neither.
function mixOf(span) {
  if (span.blocked === null) return [["unknown", 1]];
  const whole = sumOf(TIME_PARTS, (part) => span[part]);
  return whole ? TIME_PARTS.map((part) => [part, span[part] / whole]) : [["work", 1]];
}

function mainPartOf({work, blocked, preempted}) {
  if (blocked === null) return "unknown";
  if (work >= blocked && work >= preempted) return "work";
  return blocked >= preempted ? "blocked" : "preempted";
}

// Spans too narrow to draw share a pixel's column, in the colour that has most of their time.
// Neighbouring columns of one colour become one run, so that a full timeline takes few rectangles.
class NarrowSpans {
  #runs = [];
  #column = null;
  #times = {};

  add(left, right, colour, weight) {
    if (Math.floor(left) !== this.#column?.left) {
      this.#endColumn();
      this.#column = {left: Math.floor(left), right: 0, colour, most: 0};
      this.#times = {};
    }
    const column = this.#column;
    const time = (this.#times[colour] ?? 0) + weight;
    this.#times[colour] = time;
    column.right = Math.max(column.left + 1, Math.round(right));
    if (time > column.most) {
      column.colour = colour;
      column.most = time;
    }
  }

  #endColumn() {
    const column = this.#column;
    const last = this.#runs.at(-1);
    if (!column) return;
    if (last?.colour === column.colour && last.right >= column.left) last.right = column.right;
    else this.#runs.push(column);
  }

  // Each has a `left`, a `right` and a `colour`.
  finish() {
    this.#endColumn();
    return this.#runs;
  }
}

class TimelinePainter {
  #colour = null; // of the context

  // `view` has the `lines`, the range `from` and `to`, how far it is `scrolled`, the `chosen` and
  // the `pointed` span, the `found` ids, and the range being `marked` by a drag.
  constructor(canvas, width, height, view) {
    const {context, read} = freshCanvas(canvas, width, height);
    const names = [
      "text",
      "quiet",
      "line",
      "panel",
      "hover",
      "accent",
      "frame-ink",
      "frame-faded",
      "frame-match",
      "section",
      "phase",
      "unknown",
      ...TIME_PARTS,
    ];
    const colours = Object.fromEntries(names.map((name) => [name, read(name)]));
    Object.assign(this, view, {
      context,
      colours,
      width,
      height,
      scale: width / (view.to - view.from),
    });
  }

  paint() {
    const top = pinnedHeight();
    const first = Math.floor(this.scrolled / LINE_HEIGHT);
    this.#paintTicks();
    this.lines
      .slice(first, first + Math.ceil((this.height - top) / LINE_HEIGHT) + 1)
      .forEach((line, i) => this.#paintLine(line, top + (first + i) * LINE_HEIGHT - this.scrolled));
    this.#fill("panel", 0, 0, this.width, top);
    this.#fill("line", 0, top - 1, this.width, 1);
    this.#paintAxis();
    sectionRows().rows.forEach((row, i) => this.#paintRow(row, (1 + i) * LINE_HEIGHT, "section"));
    if (this.chosen) this.#paintEnds(this.chosen, 0.45);
    if (this.marked) this.#paintEnds(this.marked, 1);
  }

  #x(time) {
    return (time - this.from) * this.scale;
  }

  // A browser parses a colour each time that it is set, which costs more than a small rectangle.
  #use(colour) {
    if (colour !== this.#colour) this.context.fillStyle = this.colours[colour];
    this.#colour = colour;
  }

  #fill(colour, x, y, width, height) {
    this.#use(colour);
    this.context.fillRect(x, y, width, height);
  }

  #write(colour, text, x, y) {
    this.#use(colour);
    this.context.fillText(text, x, y + LINE_HEIGHT / 2);
  }

  #ticks() {
    const least = TICK_SPACING / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].find((factor) => factor * power >= least) * power;
    const first = Math.ceil(this.from / step);
    const count = Math.floor(this.to / step) - first + 1;
    return {
      step,
      times: Array.from({length: clamp(count, 0, this.width)}, (_, i) => (first + i) * step),
    };
  }

  #paintTicks() {
    for (const time of this.#ticks().times) {
      this.#fill("line", Math.round(this.#x(time)), 0, 1, this.height);
    }
  }

  #paintAxis() {
    const {step, times} = this.#ticks();
    for (const time of times) {
      const x = Math.round(this.#x(time));
      this.#fill("quiet", x, 4, 1, LINE_HEIGHT - 6);
      this.#write("quiet", momentText(time, step, this.to), x + 4, 0);
    }
  }

  // Lines through all the lanes show what the other threads did meanwhile.
  #paintEnds({start, end}, strength) {
    this.context.globalAlpha = strength;
    for (const time of [start, end]) {
      this.#fill("accent", Math.round(this.#x(time)), 0, 1, this.height);
    }
    this.context.globalAlpha = 1;
  }

  #paintLine(line, y) {
    if (line.kind === "heading") return this.#paintHeading(line, y);
    this.#paintRow(line.row, y, line.kind === "phases" ? "phase" : null);
    // A gap sets it apart from the stack below, of which it is no part.
    if (line.kind === "innermost") this.#fill("panel", 0, y + LINE_HEIGHT - 3, this.width, 3);
  }

  #paintHeading(line, y) {
    const {thread, rows} = line.lane;
    this.#fill("hover", 0, y + 1, this.width, LINE_HEIGHT - 1);
    const label = joinFacts(
      threadLabel(thread),
      startLabel(thread),
      thread.isIdle && "idle",
      !line.isOpen && counted(rows.length, "level"),
    );
    this.#write("text", `${line.isOpen ? "▾" : "▸"} ${label}`, 4, y + 0.5);
    if (this.pointed === line) this.#outline(0, y + 1, this.width, "text");
  }

  // `colour` is null for calls, which are coloured by their mix.
  #paintRow(row, y, colour) {
    const narrow = new NarrowSpans();
    const outlined = [];
    for (let i = firstEndingAfter(row, this.from); i < row.length && row[i].start < this.to; i++) {
      const span = row[i];
      const x = Math.max(-2, this.#x(span.start));
      const width = Math.min(this.width + 2, this.#x(span.end)) - x;
      if (width >= NARROWEST_SPAN) {
        this.#paintSpan(span, x, y, width, colour);
      } else {
        const part = this.#fadedOrFound(span) ?? colour ?? mainPartOf(span);
        // A match shows however little of the column it has.
        narrow.add(x, x + width, part, part === "frame-match" ? Infinity : width);
      }
      if (span === this.pointed) outlined.push([x, y, width, "text"]);
      if (span.key && span.key === this.chosen?.key) outlined.push([x, y, width, "accent"]);
    }
    for (const run of narrow.finish()) {
      this.#fill(run.colour, run.left, y, run.right - run.left, LINE_HEIGHT - 1);
    }
    for (const each of outlined) this.#outline(...each);
  }

  #fadedOrFound({id}) {
    if (!this.found || !id) return null;
    return this.found.has(id) ? "frame-match" : "frame-faded";
  }

  #paintSpan(span, x, y, width, colour) {
    // Whole pixels are much faster to fill.
    width = Math.round(x + width) - Math.round(x);
    x = Math.round(x);
    const plain = this.#fadedOrFound(span) ?? colour;
    const drawn = width > 4 ? width - 1 : width;
    let done = 0;
    for (const [part, share] of plain ? [[plain, 1]] : mixOf(span)) {
      const top = Math.round(done * (LINE_HEIGHT - 1));
      done += share;
      const height = Math.round(done * (LINE_HEIGHT - 1)) - top;
      if (height) this.#fill(part, x, y + top, drawn, height);
    }
    if (width < NARROWEST_LABEL) return;
    // A span of the innermost row is only a piece of its call, so it has no length to show.
    const figure = span.call ? "" : timeText(span.duration);
    const choices = span.id
      ? labelChoices(span.id, figure)
      : [`${span.name}  ${figure}`, span.name];
    this.#write(
      plain === "frame-faded" ? "quiet" : "frame-ink",
      fittingText(this.context, choices, width - 9),
      Math.max(x, 0) + 4,
      y,
    );
  }

  #outline(x, y, width, colour) {
    this.context.strokeStyle = this.colours[colour];
    this.context.lineWidth = 2;
    this.context.strokeRect(x + 1, y + 1, Math.max(width - 3, 1), LINE_HEIGHT - 3);
  }
}
