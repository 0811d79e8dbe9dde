// The Functions tab: one part's flame graph and table, and the selected function's neighbours.
"use strict";

const LONGEST_TIP = 1000;

function functionName(id) {
  return id === NO_FUNCTION ? profile.noCaller : profile.functions[id].name;
}

const nameElements = (id) => qualifiedName(functionName(id));

// The text report has the same signs.
const THROTTLED = {sign: "+", words: "throttled", help: "Later calls are their caller's time."};
const OVERHEAD = {sign: "*", words: "mostly overhead", help: "Most of its own work is callprof's."};

function markOf(row) {
  if (profile.functions[row.id].throttled) return THROTTLED;
  return row.isMostlyOverhead ? OVERHEAD : null;
}

// `form` is "sign" or "words". No mark gives no elements.
function markElements(mark, form) {
  return mark ? [element("span", {className: "mark", title: mark.help}, mark[form])] : [];
}

class FunctionsTab {
  #part = null;  // {key, threads} or {key, section}
  #table = null;
  #selected = null;
  #query = "";
  #found = null;
  #mergedFunction = null;
  #foldsRecursion = false;

  // `onJump` is given a function that the reader picked outside the main table.
  constructor(onJump) {
    this.flame = new FlameGraph(onJump);
    const showsWork = readTable(WHOLE_RUN).hasWaits;
    const sortBy = showsWork && profile.threads.length > 1 ? "Work" : "Self";
    this.functions = new Table("function-table", this.#functionColumns(showsWork),
                               {sortBy, onMove: (row) => this.select(row.id)});
    this.callers = this.#neighbourTable("caller", "Called by", onJump);
    this.callees = this.#neighbourTable("callee", "Calls to", onJump);
    byId("flame-merge").addEventListener("click", () => {
      this.#showPaths(this.#mergedFunction ? null : this.#selected);
      this.select(this.#selected);
    });
    byId("flame-fold").addEventListener("click", ({target}) => {
      target.ariaPressed = this.#foldsRecursion = !this.#foldsRecursion;
      this.#showPaths(this.#mergedFunction);
      this.select(this.#selected);
    });
  }

  get selected() {
    return this.#selected;
  }

  #functionColumns(showsWork) {
    const whole = () => this.#table.time;
    const explained = (help, each) => ({...each, help});
    const parts = [
      explained("The part of the self time that was spent on a processor",
                column.time("Work", (row) => row.work)),
      explained("The part of the self time that was spent asleep, or waiting for input or a lock",
                column.time("Blocked", (row) => row.blocked, "wide-only")),
      explained("The part of the self time that was spent waiting for a processor",
                column.time("Preempted", (row) => row.preempted, "widest-only")),
    ];
    const showsLengths = [...readTable(WHOLE_RUN).rows.values()].some((row) => row.max !== null);
    // With both kinds of column, the names keep their room only if the lesser ones give way.
    const lesser = (usual) => (showsWork && showsLengths ? "vast-only" : usual);
    const lengths = [
      explained("Half of its calls took no longer, with all that they called",
                column.time("p50", (row) => row.p50, lesser("widest-only"))),
      explained("99% of its calls took no longer",
                column.time("p99", (row) => row.p99, lesser("wide-only"))),
      explained("Its longest call. In a section or a window, it is an upper bound",
                column.time("Max", (row) => row.max, "wide-only")),
    ];
    return [
      {
        ...column.text("Function", (row) => functionName(row.id), "name"),
        show: (row) => [...nameElements(row.id), ...markElements(markOf(row), "sign")],
        tip: (row) => profile.functions[row.id].signature.slice(0, LONGEST_TIP),
      },
      {
        ...column.share("Self %", (row) => row.self, whole, "self"),
        share: (row) => row.self / (this.#table.largestSelf || 1),
      },
      explained("tottime: without the callees that have rows of their own",
                column.time("Self", (row) => row.self, "roomy-only")),
      explained("cumtime: with all that it calls", column.time("Total", (row) => row.total)),
      column.count("Calls", (row) => row.calls, "roomy-only"),
      ...(showsWork ? parts : []),
      ...(showsLengths ? lengths : []),
      explained("The estimated part of the self time that is callprof's own",
                column.time("Overhead", (row) => row.overhead, lesser("widest-only"))),
      column.text("Source", (row) => profile.functions[row.id].source, `text ${lesser("wide-only")}`),
    ];
  }

  // `end` is the end of an edge that the table lists: "caller" or "callee".
  #neighbourTable(end, title, onJump) {
    const show = (edge) => {
      const via = profile.vias.get(`${edge.caller}>${edge.callee}`);
      if (!via) return nameElements(edge[end]);
      const note = element("span", {className: "via", title: via}, `via ${via}`);
      return [...nameElements(edge[end]), note];
    };
    const columns = [
      {...column.text(title, (edge) => functionName(edge[end]), "name"), show},
      column.count("Calls", (edge) => edge.calls),
      column.time("Self", (edge) => edge.self, "wide-only"),
      {
        ...column.time("Total", (edge) => edge.total, "share"),
        share: (edge) => edge.total / (this.#table.rows.get(this.#selected)?.total || 1),
      },
    ];
    const onOpen = (edge) => edge[end] !== NO_FUNCTION && onJump(edge[end]);
    return new Table(`${end}-table`, columns, {sortBy: "Total", empty: "None.", onOpen});
  }

  // Selects `wanted` if the part has it, and otherwise the first row.
  show(part, query, wanted) {
    const isNewPart = part.key !== this.#part?.key;
    if (isNewPart) this.#loadPart(part);
    if (isNewPart || query !== this.#query) this.#filter(query);
    this.select(this.#table.rows.has(wanted) ? wanted : this.functions.rows[0]?.id ?? null);
  }

  #loadPart(part) {
    this.#part = part;
    this.#table = readTable(part.key);
    const note = this.#partNote();
    Object.assign(byId("part-note"), {textContent: note, hidden: !note});
    byId("tables").hidden = this.#table.isLeftOut;
    byId("flame").hidden = !part.threads;
    this.#showPaths(null);
  }

  #partNote() {
    const {section} = this.#part;
    if (this.#table.isLeftOut) {
      const [kind, option] = section ? ["sections", "--section NAME"] : ["threads", "--by thread"];
      return `This file has room only for the tables of slower ${kind}. ` +
        `For this one, run: callprof report PROFILE ${option}`;
    }
    return section ? joinFacts(
      `Section ${section.name}`, timeText(section.wall), callsText(section.calls),
      "Sections keep no call paths, so they have no flame graph.") : "";
  }

  #showPaths(mergedFunction) {
    this.#mergedFunction = mergedFunction;
    if (!this.#part.threads) return;
    this.flame.show(new PathTree(this.#part.threads, mergedFunction, this.#foldsRecursion));
    this.flame.highlight(null, this.#found);
  }

  #filter(query) {
    this.#query = query;
    const found = this.#found = findFunctions(query);
    const all = [...this.#table.rows.values()];
    const rows = found ? all.filter((row) => found.has(row.id)) : all;
    const share = shareText(sumOf(rows, (row) => row.self), this.#table.time);
    byId("function-count").textContent = found ?
      `${exactText(rows.length)} of ${exactText(all.length)}, with ${share} of self time` :
      exactText(all.length);
    const marks = [...new Set(rows.map(markOf))].filter(Boolean);
    byId("legend").replaceChildren(
      ...marks.flatMap((mark) => [...markElements(mark, "sign"), ` ${mark.words} `]));
    this.functions.show(rows);
  }

  select(id) {
    this.#selected = id;
    const row = this.#table.rows.get(id);
    this.functions.reveal(row);
    if (this.#part.threads) this.flame.highlight(id, this.#found);
    const merged = this.#mergedFunction ?? id;
    Object.assign(byId("flame-merge"), {
      hidden: !merged,
      ariaPressed: Boolean(this.#mergedFunction),
      textContent: merged ? `Merge calls of ${shortName(functionName(merged))[1]}` : "",
    });
    byId("detail").hidden = !row;
    if (row) this.#showDetail(row);
  }

  #showDetail(row) {
    const {name, signature, place, module} = profile.functions[row.id];
    const {time, edges} = this.#table;
    byId("detail-name").replaceChildren(name, ...markElements(markOf(row), "words"));
    const recursive = row.ccalls === null ? null : row.calls - row.ccalls;
    const figures = [
      `total ${timeText(row.total)} (${shareText(row.total, time)})`,
      `self ${timeText(row.self)}`,
      ...(this.#table.hasWaits ? ["work", "blocked", "preempted"] : []).map(
        (part) => row[part] && `${part} ${timeText(row[part])}`),
      row.overhead && `overhead ${timeText(row.overhead)}`,
      callsText(row.calls) + (recursive ? ` (${exactText(recursive)} recursive)` : ""),
      recursive === 0 && row.calls > 1 && row.total !== null &&
        `${timeText(Math.round(row.total / row.calls))} each`,
      ...(row.calls > 1 ? ["p50", "p90", "p99", "max"] : []).map(
        (length) => row[length] !== null && `${length} ${timeText(row[length])}`),
    ];
    byId("detail-figures").replaceChildren(
      ...figures.filter(Boolean).map((figure) => element("span", "", figure)));
    byId("detail-source").textContent = joinFacts(place, module);
    byId("detail-signature").hidden = !signature;
    for (const each of byId("detail-signature").children) each.textContent = signature;
    this.callers.show(edges.filter((edge) => edge.callee === row.id));
    this.callees.show(edges.filter((edge) => edge.caller === row.id));
  }
}
