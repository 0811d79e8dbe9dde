// Starts the page of a difference: its verdict, its flame graph and its two tables.
"use strict";

const nameOf = (id) => (id === NO_FUNCTION ? profile.noCaller : profile.functions[id].name);
const metricOf = (row) => row[METRIC.label];
const hasChanged = (row) => row.status || metricOf(row).old !== metricOf(row).new;

function nameColumn(title, idOf) {
  return {
    ...column.text(title, (row) => nameOf(idOf(row)), "name"),
    tip: (row) => joinFacts(profile.functions[idOf(row)].signature || nameOf(idOf(row)),
                            profile.functions[idOf(row)].place),
    show: (row) => [
      ...qualifiedName(nameOf(idOf(row))),
      ...(profile.functions[idOf(row)].throttled ? [element("span", "mark", "throttled")] : []),
    ],
  };
}

const widthOf = (measure) => (measure.isTime ? "figure" : "count");

function sideColumn(title, side, classes) {
  const absent = side === "old" ? "new" : "vanished";
  return {
    title, classes: `${widthOf(METRIC)} ${classes}`,
    value: (row) => metricOf(row)[side],
    show: (row) => (row.status === absent ? "" : amountText(metricOf(row)[side], METRIC)),
  };
}

// It sorts by size, as a fall is as much of a change as a rise.
function riseColumn(measure, classes = "") {
  const changeOf = (row) => row[measure.label];
  const tone = (row) => (measure === METRIC ? toneOf(changeOf(row)) : "quiet");
  return {
    title: `± ${measure.label}`, classes: `${widthOf(measure)} ${classes}`,
    value: (row) => Math.abs(riseOf(changeOf(row))),
    show: (row) => [element("span", tone(row), riseText(changeOf(row), measure))],
  };
}

function percentColumn(classes) {
  return {
    title: "Change", classes: `figure ${classes}`,
    value: (row) => riseOf(metricOf(row)) / metricOf(row).old || 0,
    show: (row) => [element("span", toneOf(metricOf(row)), percentText(metricOf(row)))],
  };
}

class DiffPage {
  #paths = new PathChanges();
  #flame = new FlameGraph((id) => this.#select(id), this.#paths);
  #listed = new Set(profile.listed);
  #found = null;
  #selected = null;
  #functions;
  #callers;

  constructor() {
    this.#showHeader();
    this.#showVerdict();
    this.#makeTables();
    this.#offerChoices();
    offerThemes(() => this.#flame.paint());
    this.#showPaths();
    this.#search("");
  }

  #showHeader() {
    const names = profile.sides.map((side) => side.name).join(" → ");
    document.title = `${names} · callprof diff`;
    Object.assign(byId("names"), {textContent: names, title: names});
    const totals = [["calls", "calls"], ["self", "time"], ["work", "work"]];
    for (const [label, word] of totals) {
      const text = changeText(wholeRow[label], {...measureNamed(label), label: word});
      if (text) byId("headline").append(element("span", "", text));
    }
    byId("notes").append(
      ...profile.warnings.map((text) => element("li", "warning", text)),
      ...profile.renames.map((text) => element("li", "", `Compared ${text}.`)));
    const anyChance = [...functionRows.values()].some((row) => metricOf(row).chance);
    if (anyChance) byId("legend").textContent = "~ within the sampling error";
  }

  #showVerdict() {
    const [first = "", ...rest] = profile.verdict, box = byId("verdict");
    box.hidden = !first;
    for (const word of ["Failed", "Passed"]) {
      box.classList.toggle(word.toLowerCase(), first.startsWith(word));
    }
    box.querySelector("summary").textContent = first;
    for (const line of rest) {
      const paragraph = element("p", "", line.trimStart());
      paragraph.style.setProperty("--indent", line.length - line.trimStart().length);
      box.querySelector("div").append(paragraph);
    }
  }

  #makeTables() {
    const rise = riseColumn(METRIC);
    const others = profile.measures.slice(1).filter((each) => isKnown(wholeRow[each.label]));
    this.#functions = new Table("function-table", [
      nameColumn("Function", (row) => row.id),
      sideColumn("Old", "old", "roomy-only"), sideColumn("New", "new", "roomy-only"),
      rise, percentColumn(""),
      ...others.map((each, i) => riseColumn(each, i ? "widest-only" : "wide-only")),
      column.text("Source", (row) => profile.functions[row.id].source, "text roomy-only"),
    ], {sortBy: rise.title, empty: "No changes.", onMove: (row) => this.#select(row.id)});
    const pairRise = riseColumn(METRIC.ofCallers ? METRIC : measureNamed("calls"));
    this.#callers = new Table("caller-table", [
      nameColumn("Caller", (row) => row.caller), nameColumn("Callee", (row) => row.id),
      sideColumn("Old", "old", "wide-only"), sideColumn("New", "new", "wide-only"),
      pairRise, percentColumn("roomy-only"),
    ], {sortBy: pairRise.title, empty: "No changes.", onOpen: (row) => this.#select(row.caller)});
  }

  #offerChoices() {
    const paths = this.#paths, colour = byId("colour");
    for (const measure of profile.measures) {
      if (measure !== METRIC && !isKnown(wholeRow[measure.label])) continue;
      const scope = paths.isOfPaths(measure) ? "" : ", by function";
      colour.append(new Option(measure.title + scope, measure.label));
    }
    colour.addEventListener("change", () => {
      paths.measure = measureNamed(colour.value);
      this.#flame.paint();
    });
    byId("side").addEventListener("change", ({target}) => {
      paths.side = target.value;
      this.#showPaths();
    });
    byId("flame-fold").addEventListener("click", ({target}) => {
      target.ariaPressed = target.ariaPressed !== "true";
      paths.build(target.ariaPressed === "true");
      this.#showPaths();
    });
    byId("caller-reset").addEventListener("click", () => this.#select(null));
    byId("search").addEventListener("input", ({target}) => this.#search(target.value));
  }

  #showPaths() {
    this.#flame.show(this.#paths.tree);
    this.#flame.highlight(this.#selected, this.#found);
  }

  // A search finds functions that did not change too.
  #search(typed) {
    const found = this.#found = findFunctions(typed.trim().toLowerCase());
    const all = profile.listed.map((id) => functionRows.get(id));
    const rows = all.filter((row) => (found ? found.has(row.id) : hasChanged(row)));
    this.#functions.options.empty = found ? "No matches." : "No changes.";
    this.#functions.show(rows);
    byId("function-count").textContent =
      `${exactText(rows.length)} of ${exactText(all.length)} ${found ? "match" : "changed"}`;
    this.#select(null);
  }

  #select(id) {
    const selected = this.#selected = id || null;
    const isShown = (row) => (selected ? row.id === selected
      : this.#listed.has(row.id) && hasChanged(row) && (this.#found?.has(row.id) ?? true));
    this.#callers.show(pairRows.filter(isShown));
    byId("caller-scope").textContent = selected ? `calls of ${nameOf(selected)}` : "all changes";
    byId("caller-reset").disabled = !selected;
    this.#functions.reveal(functionRows.get(selected));
    this.#flame.highlight(selected, this.#found);
  }
}

new DiffPage();
markWhenReady();
