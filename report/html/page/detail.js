// The panel of the selected function: its figures, neighbours, single calls and source.
"use strict";

// Throttling either end of an edge takes later calls from it.
const edgeIsPartial = (edge) => isThrottled(edge.callee) || isThrottled(edge.caller);

function figuresOf(row, table) {
  const recursive = row.ccalls === null || row.calls === null ? null : row.calls - row.ccalls;
  const time = sumOf(table.list, (each) => each.self);
  return figureElements(
    `total ${timeText(row.total)} (${shareText(row.total, time)})`,
    `self ${timeText(row.self)}`,
    ...(waitOf(row) ? ["work", "blocked", "preempted"] : []).map(
      (part) => row[part] && `${part} ${timeText(row[part])}`,
    ),
    row.overhead && `overhead ${timeText(row.overhead)}`,
    callsText(row.calls, isThrottled(row.id)) +
      (recursive ? ` (${exactText(recursive)} recursive)` : ""),
    recursive === 0 &&
      row.calls > 1 &&
      row.total !== null &&
      `${timeText(row.total / row.calls)} each`,
  );
}

class FunctionDetail {
  #histogram = new Histogram();
  #neighbours = ["caller", "callee"].map(
    (end) =>
      new Table(end, {
        sortBy: "total",
        empty: "None.",
        onOpen: (edge) => edge[end] !== NO_FUNCTION && state.go({selected: edge[end]}),
      }),
  );
  #row = null;

  // `end` is the end of an edge that the table lists.
  #edgeColumns(end, title, kind) {
    const show = (edge) => {
      const via = profile.vias.get(`${edge.caller}>${edge.callee}`);
      const note = via ? [element("span", {className: "via", title: via}, `via ${via}`)] : [];
      return [
        ...nameElements(edge[end]),
        ...markElements(isThrottled(edge[end]) && THROTTLED, "sign"),
        ...note,
      ];
    };
    return [
      {...functionColumn(title, (edge) => edge[end]), show},
      column.count("Calls", (edge) => edge.calls, edgeIsPartial),
      {
        ...column.time("Total", (edge) => edge.total, "share"),
        share: (edge) => edge.total / (this.#row.total || 1),
      },
      {...column.time(kind.title, kind.of), key: "self"},
    ];
  }

  #columns = remembered((kind) => [
    this.#edgeColumns("caller", "Called by", kind),
    this.#edgeColumns("callee", "Calls to", kind),
  ]);

  #edges = remembered((row, table) => [
    row.callers,
    table.edges.filter((edge) => edge.caller === row.id),
  ]);

  show(row, table, part, hidden, kind) {
    byId("detail").hidden = !row;
    if (!row) return;
    this.#row = row;
    this.#neighbours.forEach((each, i) =>
      each.show(this.#columns(kind)[i], this.#edges(row, table)[i]),
    );
    this.#showFunction(row, table, part, hidden);
  }

  #showFunction = remembered((row, table, part, hidden) => {
    this.#showHead(row, table);
    // Threads keep no lengths, and only the whole run keeps slowest calls and lines.
    const scope = part === WHOLE_RUN ? "" : "in the whole run";
    const wholeRow = () => tableOf(WHOLE_RUN, hidden).rows.get(row.id);
    this.#histogram.show(...(part.section ? [row, ""] : [wholeRow(), scope]));
    showSlowest(row.id, hidden, scope);
    showSource(profile.hasLines && wholeRow(), scope);
  });

  #showHead(row, table) {
    const {name, signature, place, module} = profile.functions[row.id];
    byId("detail-name").replaceChildren(
      name + distinctionOf(row.id),
      ...markElements(markOf(row), "words"),
    );
    byId("detail-figures").replaceChildren(...figuresOf(row, table));
    byId("detail-source").textContent = joinFacts(place, module);
    byId("detail-signature").hidden = !signature;
    for (const each of byId("detail-signature").children) each.textContent = signature;
    byId("detail-actions").replaceChildren(
      ...hidingTextsFor(profile.functions[row.id]).map((text) =>
        button(
          {title: "Give their time to their callers"},
          (event) => {
            if (!isRepeatedClick(event)) hideAlso(text);
          },
          `Hide ${text}`,
        ),
      ),
    );
  }
}
