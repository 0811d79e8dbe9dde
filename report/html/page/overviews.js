// The tabs that list a run's threads, sections, timers and facts. Each function builds its tab, and
// returns the function that shows it for a search.
"use strict";

function processColumns() {
  if (profile.processes.length < 2) return [];
  return [column.text("Process", (part) => processLabel(part.process), "text roomy-only")];
}

function searchable(table, rows, label) {
  return (query) => {
    table.show(rows.filter((row) => holds(label(row), query)));
    table.reveal(table.current);
  };
}

function threadsTab(onOpen) {
  const time = sumOf(profile.threads, (thread) => thread.time);
  const table = new Table("thread-table", [
    column.text("Thread", threadLabel, "name"),
    column.share("Time %", (thread) => thread.time, () => time),
    column.time("Time", (thread) => thread.time),
    column.count("Calls", (thread) => thread.calls, "roomy-only"),
  ], {sortBy: "Time", onOpen});
  return searchable(table, profile.threads, threadLabel);
}

function sectionsTab(onOpen) {
  const longest = largest(profile.sections, (section) => section.wall) || 1;
  const againstMedian = (section) => (section.median ? section.wall / section.median : 0);
  const table = new Table("section-table", [
    column.text("Section", (section) => section.name, "name"),
    ...processColumns(),
    column.time("Start", (section) => section.start, "roomy-only"),
    {
      ...column.time("Wall", (section) => section.wall, "share"),
      share: (section) => section.wall / longest,
    },
    {
      ...column.count("× median", againstMedian),
      help: "Against the sections whose names differ only in their numbers",
      show: (section) => (section.median ? againstMedian(section).toFixed(2) : ""),
    },
    column.count("Calls", (section) => section.calls, "roomy-only"),
  ], {sortBy: "Wall", onOpen});
  return searchable(table, profile.sections, (section) => section.name);
}

// The root of the timer tree, and all its nodes with parents first.
function linkTimers() {
  const root = {name: "root", count: 1, total: profile.run.wall, depth: 0};
  const nodes = [root, ...profile.timers].map(
    (timer) => ({...timer, self: timer.total, children: [], isOpen: true}));
  for (const node of nodes.slice(1)) {
    const parent = node.parent = nodes[node.parent + 1];
    node.depth = parent.depth + 1;
    parent.children.push(node);
    parent.self = Math.max(0, parent.self - node.total);
  }
  return nodes;
}

// The rows of the timer tree: what is unfolded, or for a search, the matches and their ancestors.
function timerRows(nodes, query) {
  const wanted = new Set(nodes.filter((node) => holds(node.name, query)));
  for (const node of wanted) if (node.parent) wanted.add(node.parent);
  const rows = [], waiting = [nodes[0]];
  while (waiting.length) {
    const node = waiting.pop();
    if (!wanted.has(node)) continue;
    rows.push(node);
    if (node.isOpen || query) node.children.toReversed().forEach((child) => waiting.push(child));
  }
  return rows;
}

function timersTab() {
  const nodes = linkTimers();
  let query = "";
  const showName = (node) => {
    const sign = node.isOpen || query ? "▾" : "▸";
    const twisty = element("span", "twisty", node.children.length ? sign : "");
    twisty.style.marginLeft = `min(${16 * node.depth}px, 60%)`;
    return [twisty, element("span", "", node.name)];
  };
  const table = new Table("timer-table", [
    {...column.text("Timer", (node) => node.name, "name"), show: showName},
    column.share("Of run", (node) => node.total, () => nodes[0].total),
    column.time("Total", (node) => node.total),
    column.time("Self", (node) => node.self, "roomy-only"),
    column.count("Count", (node) => node.count, "roomy-only"),
    column.time("Mean", (node) => Math.round(node.total / (node.count || 1)), "wide-only"),
  ], {
    onOpen(node) {
      node.isOpen = !node.isOpen;
      table.show(timerRows(nodes, query));
    },
  });
  return (newQuery) => table.show(timerRows(nodes, query = newQuery));
}

function runTab() {
  const {run} = profile;
  const facts = {
    "Command": run.command,
    "Ending": run.ending,
    "Started": run.started && new Date(run.started * 1000).toUTCString(),
    "Wall time": timeText(run.wall),
    "Clock": run.clock,
    "Throttling": run.throttle ? "on" : "off",
    "Functions": exactText(profile.functions.length - 1),
    "Written by": `callprof ${profile.version}`,
  };
  for (const [name, value] of Object.entries(facts)) {
    if (value) byId("facts").append(element("dt", "", name), element("dd", "", value));
  }
  const table = new Table("process-table", [
    column.text("Command", (process) => process.command, "name"),
    column.text("Process", processLabel),
    column.text("Host", (process) => process.host, "text wide-only"),
    column.text("Ending", (process) => process.ending, "text roomy-only"),
    column.time("Wall", (process) => process.wall),
  ], {sortBy: "Wall"});
  return searchable(table, profile.processes, (process) => process.command);
}
