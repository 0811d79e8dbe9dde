// Starts the page of a difference: its verdict, its flame graph and its two tables.
"use strict";

const metricOf = (row) => row[METRIC.label];
const hasChanged = (row) => row.status || metricOf(row).old !== metricOf(row).new;

function nameColumn(title, idOf) {
  return {
    ...column.text(title, (row) => functionName(idOf(row)), "name"),
    tip: (row) =>
      joinFacts(
        profile.functions[idOf(row)].signature || functionName(idOf(row)),
        profile.functions[idOf(row)].place,
      ),
    show: (row) => [
      ...nameElements(idOf(row)),
      ...markElements(isThrottled(idOf(row)) && THROTTLED, "sign"),
    ],
  };
}

const widthOf = (measure) => (measure.isTime ? "figure" : "count");

function sideColumn(title, side) {
  const absent = side === "old" ? "new" : "vanished";
  return {
    title,
    classes: widthOf(METRIC),
    value: (row) => metricOf(row)[side],
    show: (row) => (row.status === absent ? "" : amountText(metricOf(row)[side], METRIC)),
  };
}

// It sorts by size, as a fall is as much of a change as a rise.
function riseColumn(measure) {
  const changeOf = (row) => row[measure.label];
  const tone = (row) => (measure === METRIC ? toneOf(changeOf(row)) : "quiet");
  return {
    title: `± ${measure.label}`,
    key: measure.label,
    classes: widthOf(measure),
    value: (row) => Math.abs(riseOf(changeOf(row))),
    show: (row) => [element("span", tone(row), riseText(changeOf(row), measure))],
  };
}

function percentColumn() {
  return {
    title: "Change",
    classes: "figure",
    value: (row) => riseOf(metricOf(row)) / metricOf(row).old || 0,
    show: (row) => [element("span", toneOf(metricOf(row)), percentText(metricOf(row)))],
  };
}

const PAIR_METRIC = METRIC.ofCallers ? METRIC : measureNamed("calls");

const FUNCTION_COLUMNS = [
  nameColumn("Function", (row) => row.id),
  riseColumn(METRIC),
  percentColumn(),
  sideColumn("Old", "old"),
  sideColumn("New", "new"),
  ...profile.measures
    .slice(1)
    .filter((each) => isKnown(wholeRow[each.label]))
    .map(riseColumn),
  column.text("Source", (row) => profile.functions[row.id].source),
];

const CALLER_COLUMNS = [
  nameColumn("Caller", (row) => row.caller),
  nameColumn("Callee", (row) => row.id),
  riseColumn(PAIR_METRIC),
  percentColumn(),
  sideColumn("Old", "old"),
  sideColumn("New", "new"),
];

class DiffPage {
  #paths = new PathChanges();
  #flame = new FlameGraph(this.#paths);
  #listed = new Set(profile.listed);
  #functions = new Table("function", {sortBy: METRIC.label, onMove: selectRow});
  #callers = new Table("caller", {
    sortBy: PAIR_METRIC.label,
    empty: "No changes.",
    onOpen: (row) => state.go({selected: row.caller}),
  });

  constructor() {
    this.#showHeader();
    this.#showVerdict();
    this.#offerChoices();
    offerThemes();
    state.start(() => this.#render());
  }

  #showHeader() {
    const names = profile.sides.map((side) => side.name).join(" → ");
    document.title = `${names} · callprof diff`;
    Object.assign(byId("names"), {textContent: names, title: names});
    const totals = [
      ["calls", "calls"],
      ["self", "time"],
      ["work", "work"],
    ];
    for (const [label, word] of totals) {
      const text = changeText(wholeRow[label], {...measureNamed(label), label: word});
      if (text) byId("headline").append(element("span", "", text));
    }
    byId("notes").append(
      ...profile.warnings.map((text) => element("li", "warning", text)),
      ...profile.renames.map((text) => element("li", "", `Compared ${text}.`)),
    );
    const anyChance = [...functionRows.values()].some((row) => metricOf(row).chance);
    byId("legend").textContent = joinFacts(
      anyChance && "~ within the sampling error",
      profile.functions.some((each) => each.throttled) && "+ throttled, so its figures are partial",
    );
  }

  #showVerdict() {
    const [first = "", ...rest] = profile.verdict;
    const box = byId("verdict");
    box.hidden = !first;
    for (const word of ["Failed", "Passed"]) {
      box.classList.toggle(word.toLowerCase(), first.startsWith(word));
    }
    box.querySelector("summary").textContent = first;
    box.querySelector("summary").addEventListener("click", (event) => {
      event.preventDefault();
      state.adjust({notes: box.open && "folded"});
    });
    for (const line of rest) {
      const paragraph = element("p", "", line.trimStart());
      paragraph.style.setProperty("--indent", line.length - line.trimStart().length);
      box.querySelector("div").append(paragraph);
    }
  }

  #offerChoices() {
    for (const measure of this.#paths.colourings) {
      const scope = this.#paths.isOfPaths(measure) ? "" : ", by function";
      byId("colour").append(new Option(measure.title + scope, measure.label));
    }
    for (const field of ["colour", "side"]) {
      byId(field).addEventListener("change", ({target}) => state.go({[field]: target.value}));
    }
    onClick("caller-reset", () => state.go({selected: null}));
    byId("search").addEventListener("input", ({target}) => {
      const found = findFunctions(target.value.trim().toLowerCase());
      const losesSelection = found && !found.has(functionIn("selected"));
      state.adjust({search: target.value, ...(losesSelection && {selected: null})});
    });
  }

  #render() {
    showTheme(currentTheme());
    byId("verdict").open = state.text("notes") !== "folded";
    showValue("colour", this.#paths.measure.label);
    showValue("side", this.#paths.side);
    showValue("search", state.text("search"));
    const found = findFunctions(queryIn("search"));
    const selected = functionIn("selected");
    this.#flame.show(this.#paths.tree, selected, found);
    this.#functions.options.empty = found ? "No matches." : "No changes.";
    this.#functions.show(FUNCTION_COLUMNS, this.#functionRows(found));
    this.#functions.reveal(functionRows.get(selected));
    this.#callers.show(CALLER_COLUMNS, this.#callerRows(selected, found));
    byId("caller-scope").textContent = selected
      ? `calls of ${briefLabel(selected)}`
      : "all changes";
    byId("caller-reset").disabled = !selected;
  }

  // A search finds functions that did not change too.
  #functionRows = remembered((found) => {
    const all = profile.listed.map((id) => functionRows.get(id));
    const rows = all.filter((row) => (found ? found.has(row.id) : hasChanged(row)));
    byId("function-count").textContent =
      `${exactText(rows.length)} of ${exactText(all.length)} ${found ? "match" : "changed"}`;
    return rows;
  });

  #callerRows = remembered((selected, found) =>
    pairRows.filter((row) =>
      selected
        ? row.id === selected
        : this.#listed.has(row.id) && hasChanged(row) && (found?.has(row.id) ?? true),
    ),
  );
}

new DiffPage();
markWhenReady();
