// The Functions tab: one part's flame graph and table, and the selected function beside them.
"use strict";

const LONGEST_TIP = 1000;

function functionColumn(title = "Function", idOf = (row) => row.id) {
  return {
    ...column.text(title, (row) => briefLabel(idOf(row)), "name"),
    show: (row) => nameElements(idOf(row)),
    tip: (row) =>
      (profile.functions[idOf(row)].signature || functionName(idOf(row))).slice(0, LONGEST_TIP),
  };
}

const WAIT_COLUMNS = [
  explained(
    TIME_KINDS.work.help,
    column.time("Work", (row) => row.work),
  ),
  explained(
    "The part of the self time that was spent asleep, or waiting for input or a lock",
    column.time("Blocked", (row) => row.blocked),
  ),
  explained(
    "The part of the self time that was spent waiting for a processor",
    column.time("Preempted", (row) => row.preempted),
  ),
];

const LENGTH_COLUMNS = [
  explained(
    "Half of its calls took no longer, with all that they called",
    column.time("p50", (row) => row.p50),
  ),
  explained(
    "99% of its calls took no longer",
    column.time("p99", (row) => row.p99),
  ),
  explained("Its longest call. After a <, it is an upper bound", {
    ...column.time("Max", (row) => row.max),
    show: (row) => lengthText(row, "max"),
  }),
];

function withCalleesColumn(part, hidden, kind) {
  const {times, isEstimate} = timesWithCallees(part, hidden, kind);
  const value = (row) => times.get(row.id) ?? null;
  return {
    ...column.time("+ callees", value),
    key: "callees",
    help: `Its ${kind.noun} with that of all that it calls, from the call paths`,
    show: (row) => (isEstimate && value(row) !== null ? "~" : "") + timeText(value(row)),
  };
}

function functionColumns(table, part, hidden, kind) {
  const whole = sumOf(table.list, kind.of);
  const most = largest(table.list, kind.of) || 1;
  const isBoth = kind === TIME_KINDS.both;
  return [
    {
      ...functionColumn(),
      show: (row) => [...nameElements(row.id), ...markElements(markOf(row), "sign")],
    },
    {
      ...column.share(
        `${kind.title} %`,
        kind.of,
        () => whole,
        kind === TIME_KINDS.waiting ? "wait" : "self",
      ),
      key: "share",
      share: (row) => kind.of(row) / most,
    },
    {...column.time(kind.title, kind.of), key: "self", help: kind.help},
    ...(isBoth || !part.threads ? [] : [withCalleesColumn(part, hidden, kind)]),
    explained(
      "cumtime: work and waiting, with all that it calls",
      column.time("Total", (row) => row.total),
    ),
    column.count(
      "Calls",
      (row) => row.calls,
      (row) => isThrottled(row.id),
    ),
    ...(table.list.some((row) => row.lengths) ? LENGTH_COLUMNS : []),
    ...(SEES_WAITING ? WAIT_COLUMNS.slice(isBoth ? 0 : 1) : []),
    explained(
      "The estimated part of the self time that is callprof's own",
      column.time("Overhead", (row) => row.overhead),
    ),
    column.text("Source", (row) => profile.functions[row.id].source),
  ];
}

function partNote({section, threads}, table) {
  if (table.isLeftOut) {
    const [kind, option] = section ? ["sections", "--section NAME"] : ["threads", "--by thread"];
    return (
      `This file has room only for the tables of slower ${kind}. ` +
      `For ${threads?.length > 1 ? "these" : "this one"}, run: callprof report PROFILE ${option}`
    );
  }
  const calls = callsText(table.calls, table.isPartial);
  return [
    section && `${joinFacts(`Section ${section.name}`, timeText(section.wall), calls)}.`,
    section && "Sections keep no call paths, so they have no flame graph.",
    table.isEstimate && "Hiding lacked call paths here, so self times and callers are estimates.",
  ]
    .filter(Boolean)
    .join(" ");
}

class FunctionsTab {
  #paths = new CallPaths();
  #siblings = new SiblingsPanel();
  #detail = new FunctionDetail();
  #table = new Table("function", {sortBy: "self", onMove: selectRow});
  #columns = remembered(functionColumns);
  #reveal = remembered((row) => this.#table.reveal(row));

  // The function in the address if the part has it, and otherwise that of the first row.
  selected = null;

  show() {
    const part = currentPart();
    const hidden = currentHidden();
    const kind = currentTimeKind();
    const table = tableOf(part, hidden);
    const found = findFunctions(queryIn("search"));
    showText("part-note", partNote(part, table));
    byId("function-panel").hidden = table.isLeftOut;
    byId("flame").hidden = !part.threads;
    this.#table.show(this.#columns(table, part, hidden, kind), this.#matching(table, kind, found));
    const row = table.rows.get(functionIn("selected")) ?? this.#table.rows[0];
    this.selected = row?.id ?? null;
    this.#detail.show(row, table, part, hidden, kind);
    this.#siblings.show(part, hidden, kind, this.selected, found);
    if (part.threads) this.#paths.show(part, hidden, kind, this.selected, found);
    // Last, when the table has its height. A new order starts from its top.
    this.#reveal(row, found, kind);
  }

  #matching = remembered(({list}, kind, found) => {
    const rows = found ? list.filter((row) => found.has(row.id)) : list;
    const share = shareText(sumOf(rows, kind.of), sumOf(list, kind.of));
    const noun = kind === TIME_KINDS.both ? "self time" : `the ${kind.noun}`;
    byId("function-count").textContent = found
      ? `${exactText(rows.length)} of ${exactText(list.length)}, with ${share} of ${noun}`
      : exactText(list.length);
    const marks = [...new Set(rows.map(markOf))].filter(Boolean);
    byId("legend").replaceChildren(
      ...marks.flatMap((mark) => [...markElements(mark, "sign"), ` ${mark.words} `]),
    );
    return rows;
  });
}
