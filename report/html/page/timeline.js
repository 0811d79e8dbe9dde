// The Timeline tab: what it shows, and pointing and choosing by mouse and by keyboard.
"use strict";

const TIMELINE_HINT =
  "Drag to pan. To zoom, use Ctrl and the wheel, drag along the axis or double-click a call. " +
  "Keys: W, A, S, D, the arrows, Enter and Escape.";
const POINTER_REACH = 3; // pixels

function droppedText() {
  const limits = profile.processes.map((process) => process.droppedBelow);
  const most = largest(limits, Number);
  const lacking = limits.filter((limit) => !limit).length;
  const {leftOut} = sectionRows();
  const isEven = limits.every((limit) => !limit || limit === most);
  return joinFacts(
    `calls shorter than ${isEven ? "" : "up to "}${timeText(most)} were dropped`,
    profile.functions.some((each) => each.throttled) &&
      "so were the later calls of throttled functions",
    lacking && `${counted(lacking, "process has", "processes have")} no timeline`,
    leftOut &&
      `${counted(leftOut, "overlapping section is", "overlapping sections are")} not drawn`,
  );
}

// The words for a span, or for the heading of a lane.
function describeSpan(pointed) {
  if (pointed.kind) {
    return [threadLabel(pointed.lane.thread), "a click or Enter opens or folds its calls"];
  }
  const span = pointed.call ?? pointed;
  const time = `${timeText(span.duration)} at ${timeText(span.start)}`;
  if (!span.id) {
    return [
      span.name,
      joinFacts(time, span.part ? "a section; a click or Enter opens it" : "a phase"),
    ];
  }
  return [briefLabel(span.id), joinFacts(time, span.ending, ...timeParts(span))];
}

class TimelineTab {
  #view = byId("timeline-view");
  #canvas = this.#view.querySelector("canvas");
  #gestures = new TimelineGestures(this.#view, this.#canvas, (marked) => this.#mark(marked));
  #panel = new CallPanel();
  #picture = {lines: [], pointed: null, marked: null}; // what TimelinePainter takes
  #cursor = 0; // the line of the pointed span. Those of sections are negative.
  #isPaintDue = false;
  #isPicking = false;
  #picked = null;
  #cursorTime = null; // where the keys go up and down

  constructor() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointermove", (event) => {
      if (!this.#gestures.isDragging) this.#point(...this.#under(event));
    });
    canvas.addEventListener("pointerleave", () => this.#point(null, 0));
    canvas.addEventListener("click", (event) => this.#onClick(event));
    byId("call").addEventListener("click", (event) => this.#onPanelClick(event), {capture: true});
    this.#view.addEventListener("keydown", (event) => this.#onKey(event));
    this.#view.addEventListener("scroll", () => this.#paintSoon());
    new ResizeObserver(() => this.#paint()).observe(this.#view);
  }

  show() {
    const hidden = currentHidden();
    const range = currentRange();
    const named = callWithKey(state.text("call"));
    const chosen = named && !hidden.has[named.id] ? named : null;
    const lines = this.#lines(
      lanesFor(hidden),
      chosen,
      state.list("open-lane").join(),
      state.list("shut-lane").join(),
    );
    Object.assign(this.#picture, range, {lines, chosen, found: findFunctions(queryIn("search"))});
    this.#showRange(range);
    this.#panel.show(chosen, this.#spanOf(lanesFor(hidden), chosen), hidden);
    this.#bringIntoView(chosen);
    this.#describe();
    this.#paintSoon();
  }

  #lines = remembered((lanes, chosen) => {
    const opened = state.list("open-lane");
    const shut = state.list("shut-lane");
    const isOpen = ({key, startsOpen}) =>
      (startsOpen || opened.includes(key)) && !shut.includes(key);
    const lines = timelineLines(withStray(lanes, chosen), isOpen);
    byId("timeline-extent").style.height = `${pinnedHeight() + lines.length * LINE_HEIGHT}px`;
    byId("timeline-dropped").textContent = droppedText();
    this.#picture.lines = lines;
    const {pointed} = this.#picture;
    const line = this.#lineAt(this.#cursor);
    if (!line?.row.includes(pointed)) {
      this.#picture.pointed = pointed?.kind && line?.kind === "heading" ? line : null;
    }
    return lines;
  });

  #spanOf = remembered(
    (lanes, call) =>
      call &&
      lanes
        .find((lane) => lane.key === laneKey(call))
        ?.rows.flat()
        .find((span) => span.key === call.key),
  );

  // A call that was picked in the picture is there already, and must not move from under the
  // pointer.
  #bringIntoView = remembered((chosen) => {
    if (!chosen || this.#isPicking) return;
    const {lines} = this.#picture;
    const key = laneKey(chosen);
    const heading = lines.findIndex((line) => line.lane.key === key);
    const own = lines.findIndex(
      (line) => line.lane.key === key && line.row.some((span) => span.key === chosen.key),
    );
    for (const index of [own + 4, heading, Math.max(own, heading)]) this.#scrollTo(index);
  });

  #scrollTo(index) {
    scrollToShow(this.#view, Math.max(0, index) * LINE_HEIGHT, LINE_HEIGHT, pinnedHeight());
  }

  #showRange({from, to}) {
    const moment = (time) => momentText(time, (to - from) / 100, to);
    byId("timeline-range").textContent =
      `${moment(from)} to ${moment(to)} (${timeText(to - from)})`;
    byId("timeline-reset").disabled = byId("timeline-out").disabled = to - from === timelineEnd();
  }

  // Events can come faster than pictures.
  #paintSoon() {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      this.#paint();
    });
  }

  #paint() {
    const {clientWidth, clientHeight, scrollTop} = this.#view;
    if (!clientWidth || !this.#picture.to) return;
    new TimelinePainter(this.#canvas, clientWidth, clientHeight, {
      ...this.#picture,
      scrolled: Math.round(scrollTop),
    }).paint();
  }

  #mark(marked) {
    this.#picture.marked = marked;
    this.#paintSoon();
  }

  #lineAt(index) {
    const row = sectionRows().rows[sectionRows().rows.length + index];
    return index < 0 ? row && {row} : this.#picture.lines[index];
  }

  // A line's heading, or its span at a time.
  #targetIn(index, time, reach) {
    const line = this.#lineAt(index);
    return (line?.kind === "heading" ? line : line && spanNear(line.row, time, reach)) ?? null;
  }

  #under(event) {
    const y = event.offsetY - pinnedHeight();
    const {from, to} = this.#picture;
    const index = Math.floor((y < 0 ? y : y + this.#view.scrollTop) / LINE_HEIGHT);
    const reach = (POINTER_REACH * (to - from)) / this.#view.clientWidth;
    return [this.#targetIn(index, this.#gestures.timeUnder(event), reach), index];
  }

  #point(target, index) {
    if (target === this.#picture.pointed) return;
    this.#picture.pointed = target;
    this.#cursor = index;
    this.#describe();
    this.#paintSoon();
  }

  #describe() {
    const {pointed} = this.#picture;
    const [name, figures] = pointed ? describeSpan(pointed) : [];
    byId("timeline-status").replaceChildren(
      ...(pointed
        ? [element("b", "", name), `  ${figures}`]
        : [element("span", "quiet", TIMELINE_HINT)]),
    );
  }

  #onClick(event) {
    if (this.#gestures.hasDragged) return;
    if (!isRepeatedClick(event)) return this.#pick(this.#under(event)[0]);
    this.#zoomToPicked();
  }

  // The first click of a double click can open the panel under the pointer.
  #onPanelClick(event) {
    if (!isRepeatedClick(event)) this.#picked = null;
    if (!this.#picked) return;
    event.stopPropagation();
    this.#zoomToPicked();
  }

  #zoomToPicked() {
    const span = this.#picked?.call ?? this.#picked;
    if (span?.end) state.go(rangeAround(span));
  }

  #pick(target) {
    this.#picked = target;
    const span = target?.call ?? target;
    if (target?.kind) {
      state.adjust(laneChange(target.lane.key, !target.isOpen));
    } else if (span?.part) {
      openPart(span.part);
    } else if (span?.id) {
      this.#isPicking = true;
      state.go({call: span.key, selected: span.id});
      this.#isPicking = false;
    }
  }

  // Goes up or down to the nearest line that has something in view.
  #stepAcross(step, pointed) {
    const {from, to} = this.#picture;
    if (pointed?.end) {
      this.#cursorTime = (Math.max(pointed.start, from) + Math.min(pointed.end, to)) / 2;
    }
    const time =
      this.#cursorTime > from && this.#cursorTime < to ? this.#cursorTime : (from + to) / 2;
    for (let index = pointed ? this.#cursor + step : 0; this.#lineAt(index); index += step) {
      const target = this.#targetIn(index, time, Infinity);
      if (!target || target.end <= from || target.start >= to) continue;
      if (index >= 0) this.#scrollTo(index);
      return this.#point(target, index);
    }
  }

  #stepAlong(step, pointed) {
    if (!pointed?.end) return panRange(step * PAN_STEP);
    const {row} = this.#lineAt(this.#cursor) ?? {row: []};
    const next = row[row.indexOf(pointed) + step];
    if (!next) return;
    const {from, to} = this.#picture;
    this.#point(next, this.#cursor);
    if (next.end <= from || next.start >= to) {
      state.adjust(rangeWithin((next.start + next.end - (to - from)) / 2, to - from));
    }
  }

  // The keys start from the chosen call.
  #pointAtChosen() {
    const {lines, chosen} = this.#picture;
    const isChosen = (span) => span.key === chosen.key;
    const index = chosen ? lines.findIndex((line) => line.row.some(isChosen)) : -1;
    if (index >= 0) this.#point(lines[index].row.find(isChosen), index);
  }

  #enter(pointed) {
    const span = pointed?.call ?? pointed;
    // The first Enter chooses a call, and the second zooms to it.
    if (span?.end && !span.part && (!span.id || span.key === this.#picture.chosen?.key)) {
      state.go(rangeAround(span));
    } else {
      this.#pick(pointed);
    }
  }

  #onKey(event) {
    if (isShortcut(event)) return;
    if (!this.#picture.pointed && /^Arrow|^Enter$/.test(event.key)) this.#pointAtChosen();
    const {pointed} = this.#picture;
    const act = {
      arrowup: () => this.#stepAcross(-1, pointed),
      arrowdown: () => this.#stepAcross(1, pointed),
      arrowleft: () => this.#stepAlong(-1, pointed),
      arrowright: () => this.#stepAlong(1, pointed),
      enter: () => this.#enter(pointed),
      ...RANGE_KEYS,
    }[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  }
}
