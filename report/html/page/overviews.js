// The tabs that list a run's sections, and its facts and processes.
"use strict";

// A section that took this many times its group's median is a slow one.
const SLOW_SECTION = 1.2;
const FAIR_PART = 0.2;

const rowsHolding = (rows, label) =>
  remembered((query) => rows.filter((row) => holds(label(row), query)));

const againstMedian = ({section}) => (section.median ? section.wall / section.median : null);

// Names the function that gained most against the usual sections. Other threads wait for the one
// that has more to do, so more work is named before more waiting, if it explains a fair part of the
// delay.
function culpritText(part, hidden) {
  const {rows} =
    againstMedian(part) >= SLOW_SECTION ? compareWithSiblings(part, hidden) : {rows: []};
  const delay = part.section.wall - part.section.median;
  const extraWork = sumOf(rows, (row) => extraOf(row, "work"));
  const isWork = SEES_WAITING && profile.threads.length > 1 && extraWork > FAIR_PART * delay;
  const name = isWork ? "work" : "both";
  const most = largest(rows, (row) => extraOf(row, name));
  const row = most && rows.find((each) => extraOf(each, name) === most);
  return row ? `${briefLabel(row.id)} ${riseTimeText(most)}${isWork ? " of work" : ""}` : "";
}

// It reads several tables for a row, so it is asked only of those in view, and cannot be sorted by.
function culpritColumn(hidden) {
  const known = new Map();
  const show = (part) => known.get(part) ?? known.set(part, culpritText(part, hidden)).get(part);
  return {title: "Took longer", classes: "text culprit", isText: true, show, tip: show};
}

function sectionColumns(hidden) {
  const longest = largest(profile.sections, (section) => section.wall) || 1;
  return [
    column.text("Section", (part) => part.label, "name"),
    ...(profile.processes.length > 1
      ? [column.text("Process", (part) => processLabel(part.section.process))]
      : []),
    column.time("Start", (part) => part.section.start),
    {
      ...column.time("Wall", (part) => part.section.wall, "share"),
      share: (part) => part.section.wall / longest,
    },
    {
      ...column.count("× median", againstMedian),
      key: "median",
      help: "Against the sections whose names differ only in their numbers",
      show: (part) => againstMedian(part)?.toFixed(2) ?? "",
    },
    column.count(
      "Calls",
      (part) => callsOf(part, hidden),
      (part) => part.section.isPartial,
    ),
    culpritColumn(hidden),
  ];
}

class SectionsTab {
  #table = new Table("section", {sortBy: "wall", onOpen: openPart});
  #columns = remembered(sectionColumns);
  #rows = rowsHolding(sectionParts, (part) => part.label);

  show() {
    this.#table.show(this.#columns(currentHidden()), this.#rows(queryIn("search-sections")));
  }
}

class RunTab {
  #table = new Table("process", {sortBy: "wall"});
  #rows = rowsHolding(profile.processes, (process) => process.command);

  #columns = [
    column.text("Command", (process) => process.command, "name"),
    column.text("Process", processLabel),
    column.text("Host", (process) => process.host),
    column.text("Ending", (process) => process.ending),
    column.time("Wall", (process) => process.wall),
  ];

  constructor() {
    const {run} = profile;
    const facts = {
      "Command": run.command,
      "Ending": run.ending,
      "Started": run.started && new Date(run.started * 1000).toUTCString(),
      "Wall time": timeText(run.wall),
      "Clock": run.clock,
      "Throttling": run.throttle ? "on" : "off",
      "Functions": exactText(new Set(wholeBlock.edges.map((edge) => edge.callee)).size),
      "Written by": `callprof ${profile.version}`,
    };
    for (const [name, value] of Object.entries(facts)) {
      if (value) byId("facts").append(element("dt", "", name), element("dd", "", value));
    }
  }

  show() {
    this.#table.show(this.#columns, this.#rows(queryIn("search-run")));
  }
}
