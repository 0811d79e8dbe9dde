// Arranges the timeline: rows of sections, and below them a lane for each thread. A row is a list
// of spans in order of time that do not overlap. Each has a `start` and an `end`.
"use strict";

const MOST_SECTION_ROWS = 4;
// Lanes start open, from the first on, for as long as they have no more rows than this together.
const OPEN_ROWS = 28;

// The first span of a row that ends after `time`.
function firstEndingAfter(row, time) {
  let low = 0;
  let high = row.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

// The span at `time`, or the nearest one within `reach` of it.
function spanNear(row, time, reach) {
  const index = firstEndingAfter(row, time);
  const distance = (span) => Math.max(span.start - time, time - span.end, 0);
  return [row[index], row[index - 1]]
    .filter((span) => span && distance(span) <= reach)
    .sort((one, other) => distance(one) - distance(other))[0];
}

// Puts each span in the row below its `parent`. They come by start, the outer one first. A start
// and a duration are rounded apart, so a callee can seem to outlast its caller.
function nestedRows(spans) {
  const rows = [];
  const open = [];
  for (const given of spans) {
    while (open.length && open.at(-1).end <= given.start) open.pop();
    const parent = open.at(-1) ?? null;
    const depth = open.length;
    const span = {
      ...given,
      end: Math.min(given.end, parent?.end ?? Infinity),
      parent,
      depth,
      inner: [],
    };
    parent?.inner.push(span);
    (rows[depth] ??= []).push(span);
    open.push(span);
  }
  return rows;
}

// What the thread was doing: at each time its innermost call, as the `call` of a span. The span has
// the mix of work and waiting that the call had outside its callees, as when it waited is not
// known.
function innermostRow(rows) {
  const spans = [];
  for (const call of rows.flat()) {
    const own = (part) =>
      amountLess(
        call[part],
        sumOf(call.inner, (each) => each[part]),
      );
    const mix = {
      duration: own("duration"),
      work: own("work"),
      blocked: own("blocked"),
      preempted: own("preempted"),
    };
    let start = call.start;
    for (const next of [...call.inner, {start: call.end}]) {
      if (next.start > start) spans.push({...mix, start, end: next.start, id: call.id, call});
      start = next.end;
    }
  }
  return spans.sort((one, other) => one.start - other.start);
}

// Sections can overlap without nesting, so each takes the first row that is free. Those that find
// none are `leftOut`.
const sectionRows = remembered(() => {
  const spans = sectionParts
    .map((part) => {
      const {process, name, wall} = part.section;
      const start = process.origin + part.section.start;
      return {part, name, start, end: start + wall, duration: wall};
    })
    .sort((one, other) => one.start - other.start || other.end - one.end);
  const rows = Array.from({length: MOST_SECTION_ROWS}, () => []);
  let leftOut = 0;
  for (const span of spans) {
    const free = rows.find((row) => !row.length || row.at(-1).end <= span.start);
    if (free) free.push(span);
    else leftOut++;
  }
  return {rows: rows.filter((row) => row.length), leftOut};
});

const longPhases = remembered(() =>
  readTexts("long-phases").map(([name, index, tid, since, duration]) => {
    const process = profile.processes[index];
    const start = process.origin + since;
    return {name, process, tid, start, end: start + duration, duration};
  }),
);

const processIndexes = new Map(profile.processes.map((process, index) => [process, index]));
const laneKey = ({process, tid}) => `${processIndexes.get(process)}.${tid}`;

// The fields of the state that open or fold a lane, whichever way it starts.
function laneChange(key, opens) {
  const others = (field) => state.list(field).filter((each) => each !== key);
  const [gains, loses] = opens ? ["open-lane", "shut-lane"] : ["shut-lane", "open-lane"];
  return {[gains]: [...others(gains), key], [loses]: others(loses)};
}

function newLane(key, spans) {
  const rows = nestedRows(spans.filter((span) => span.id));
  const lane = {
    key,
    thread: threadOfCall(spans[0]),
    rows,
    innermost: innermostRow(rows),
    phaseRows: nestedRows(spans.filter((span) => !span.id)),
  };
  for (const call of rows.flat()) call.lane = lane;
  return lane;
}

// By process and thread, with idle threads last.
const lanesFor = remembered((hidden) => {
  const spans = [...longCalls().filter((call) => !hidden.has[call.id]), ...longPhases()];
  const lanes = [...groupBy(spans, laneKey)]
    .map(([key, own]) => newLane(key, own))
    .sort((one, other) => Boolean(one.thread.isIdle) - Boolean(other.thread.isIdle));
  let rows = 0;
  for (const lane of lanes) {
    rows += lane.rows.length + lane.phaseRows.length;
    lane.startsOpen = lanes.length === 1 || rows <= OPEN_ROWS;
  }
  return lanes;
});

// A slow call that is too short for the timeline gets a row of its own, and a lane if need be.
function withStray(lanes, call) {
  if (!call?.isOffTimeline) return lanes;
  const key = laneKey(call);
  const empty = {key, thread: threadOfCall(call), rows: [], phaseRows: [], innermost: []};
  const all = lanes.some((lane) => lane.key === key) ? lanes : [empty, ...lanes];
  return all.map((lane) => (lane.key === key ? {...lane, stray: call} : lane));
}

// The lines of the picture from the top down, all of one height. Each has its `lane`, a `kind` and
// a `row`. `isOpen(lane)` says whether to show all of a lane's calls.
function timelineLines(lanes, isOpen) {
  return lanes.flatMap((lane) => {
    const line = (kind) => (row) => ({lane, kind, row});
    return [
      {...line("heading")([]), isOpen: isOpen(lane)},
      line("innermost")(lane.innermost),
      ...(lane.stray ? [line("stray")([lane.stray])] : []),
      ...(isOpen(lane)
        ? [...lane.phaseRows.map(line("phases")), ...lane.rows.map(line("calls"))]
        : []),
    ];
  });
}

const timelineEnd = remembered(() =>
  Math.max(
    1000,
    largest(profile.processes, (process) => process.origin + process.wall),
    ...[longCalls(), slowCalls(), ...sectionRows().rows].map((spans) =>
      largest(spans, (span) => span.end),
    ),
  ),
);
