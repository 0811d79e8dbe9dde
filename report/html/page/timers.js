// The Timers tab: the tree of phases.
"use strict";

const OVERLAP_NOTE =
  "A timer sums the time of all threads and processes, which run at once. " +
  "So timers can add up to more than 100% of the run, whose time is that of one clock.";

// The root of the timer tree, and all its nodes with parents first. Where the children add up to
// more than their parent, they ran at the same time, and its own time cannot be told.
function linkTimers() {
  const root = {name: "root", count: 1, total: profile.run.wall, depth: 0};
  const nodes = [root, ...profile.timers].map((timer, index) => ({
    ...timer,
    key: `${index}`,
    children: [],
  }));
  for (const node of nodes.slice(1)) {
    node.parent = nodes[node.parent + 1];
    node.depth = node.parent.depth + 1;
    node.parent.children.push(node);
  }
  for (const node of nodes) {
    const inChildren = sumOf(node.children, (child) => child.total);
    // Each total was rounded by itself.
    node.self =
      inChildren > node.total + node.children.length ? null : Math.max(0, node.total - inChildren);
  }
  return nodes;
}

// The rows of the timer tree: what is unfolded, or for a search, the matches and their ancestors.
function timerRows(nodes, query, folded) {
  const wanted = new Set(nodes.filter((node) => holds(node.name, query)));
  for (const node of wanted) if (node.parent) wanted.add(node.parent);
  const rows = [];
  const waiting = [nodes[0]];
  const shut = new Set(folded.split(","));
  while (waiting.length) {
    const node = waiting.pop();
    if (!wanted.has(node)) continue;
    rows.push(node);
    node.isOpen = Boolean(query) || !shut.has(node.key);
    if (node.isOpen) node.children.toReversed().forEach((child) => waiting.push(child));
  }
  return rows;
}

class TimersTab {
  #nodes = linkTimers();
  #rows = remembered(timerRows);
  #table = new Table("timer", {
    onOpen: (node) => node.children.length && state.adjust({shut: state.toggled("shut", node.key)}),
  });

  #columns = [
    {
      ...column.text("Timer", (node) => node.name, "name"),
      show: (node) => [
        twisty(node.children.length, node.isOpen, node.depth),
        element("span", "", node.name),
      ],
    },
    column.share(
      "Of run",
      (node) => node.total,
      () => this.#nodes[0].total,
    ),
    column.time("Total", (node) => node.total),
    column.time("Self", (node) => node.self),
    column.count("Count", (node) => node.count),
    column.time("Mean", (node) => (node.count ? node.total / node.count : null)),
  ];

  constructor() {
    const overlaps = this.#nodes.some((node) => node.self === null);
    showText("timer-note", overlaps ? OVERLAP_NOTE : "");
  }

  show() {
    this.#table.show(
      this.#columns,
      this.#rows(this.#nodes, queryIn("search-timers"), state.list("shut").join()),
    );
  }
}
