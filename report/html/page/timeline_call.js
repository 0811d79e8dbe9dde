// The panel of the call that is chosen in the timeline: who made it, and where its time went.
"use strict";

const MOST_SHOWN_CALLERS = 64;

const timeParts = (call) =>
  ["work", "blocked", "preempted"].map((part) => call[part] && `${part} ${timeText(call[part])}`);

// A slow call keeps its callers, and the others have theirs on the timeline.
function callersOfCall(call, span, hidden) {
  if (call.callers) {
    return [
      ...(call.callersAreCut ? ["…"] : []),
      ...call.callers.filter((id) => !hidden.has[id]).map(briefLabel),
    ];
  }
  const labels = [];
  let above = span?.parent;
  for (; above && labels.length < MOST_SHOWN_CALLERS; above = above.parent) {
    labels.push(briefLabel(above.id));
  }
  if (above) labels.push("…");
  return labels.reverse();
}

// For a call that has no parts of its own: its callees on the timeline, summed by function.
function partsOnTimeline(span) {
  return [...groupBy(span?.inner ?? [], (call) => call.id)]
    .map(([id, calls]) => {
      const sum = (name) => calls.reduce((amount, call) => addAmounts(amount, call[name]), 0);
      return {
        id,
        depth: 1,
        isSum: calls.length > 1,
        duration: sum("duration"),
        work: sum("work"),
        blocked: sum("blocked"),
        preempted: sum("preempted"),
      };
    })
    .sort((one, other) => other.duration - one.duration);
}

const openFunction = (id) => state.go({tab: null, part: WHOLE_RUN.key, selected: id, search: null});

class CallPanel {
  #table = new Table("part", {onOpen: (part) => openFunction(part.id)});
  #call = null;

  #columns = [
    {
      ...functionColumn("Where its time went"),
      show: ({id, depth, isSum, isLongest}) =>
        [
          twisty(false, false, depth - 1),
          ...(isLongest ? [element("span", "quiet", "the longest")] : nameElements(id)),
          ...(isSum ? [element("span", "via", "several calls")] : []),
        ].slice(depth ? 0 : 1),
    },
    {
      ...column.time("Total", (part) => part.duration, "share"),
      share: (part) => part.duration / (this.#call.duration || 1),
    },
    column.time("Work", (part) => part.work),
    column.time("Blocked", (part) => part.blocked),
    column.time("Preempted", (part) => part.preempted),
  ];

  constructor() {
    onClick("call-function", () => openFunction(this.#call.id));
    onClick("call-zoom", () => state.go(rangeAround(this.#call)));
    onClick("call-close", () => state.go({call: null}));
  }

  // `span` is the call's place on the timeline, if it has one.
  show = remembered((call, span, hidden) => {
    this.#call = call;
    byId("call").hidden = !call;
    if (!call) return;
    byId("call-name").textContent =
      `${briefLabel(call.id)} took ${timeText(call.duration)}` +
      (call.ending && `, and is ${call.ending}`);
    byId("call-place").textContent = placeOfCall(call);
    byId("call-stack").textContent = [
      ...callersOfCall(call, span, hidden),
      briefLabel(call.id),
    ].join(" > ");
    showText(
      "call-remark",
      call.isOffTimeline
        ? "It is shorter than the calls that the timeline keeps, so it is drawn alone."
        : call.parts
          ? ""
          : "Only callees that are long enough for the timeline are listed.",
    );
    const parts = call.parts ? partsOfCall(call, hidden) : partsOnTimeline(span);
    this.#table.show(this.#columns, [{...call, depth: 0}, ...parts]);
  });
}
