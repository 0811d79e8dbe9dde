// Compares a section with the usual ones of a like name, function by function.
"use strict";

const USUAL_SIBLINGS = 5;
const COMPARED = {...TIME_KINDS, calls: {of: (row) => row.calls}};

const siblingGroups = remembered(() => groupBy(sectionParts, (part) => part.section.group));

// Those nearest to the median, among the ones that the file has room for.
function usualSiblings({section}) {
  const distance = (part) => Math.abs(part.section.wall - section.median);
  return siblingGroups()
    .get(section.group)
    .filter((part) => part.section !== section && hasTable(part))
    .sort((one, other) => distance(one) - distance(other))
    .slice(0, USUAL_SIBLINGS);
}

// Of an even count, the lower of the middle two.
function medianOf(amounts) {
  if (amounts.includes(null)) return null;
  return amounts.toSorted((one, other) => one - other)[Math.floor((amounts.length - 1) / 2)];
}

// A row has the amounts `here`, and the `usual` ones. Where a function did not run, they are 0.
function compareWithSiblings(part, hidden) {
  const siblings = hasTable(part) ? usualSiblings(part) : [];
  if (!siblings.length) return {siblings, rows: []};
  const [own, ...others] = [part, ...siblings].map((each) => tableOf(each, hidden).rows);
  const ids = new Set([own, ...others].flatMap((rows) => [...rows.keys()]));
  const rows = [...ids].map((id) => {
    const row = {id, here: {}, usual: {}};
    for (const [name, {of: amountOf}] of Object.entries(COMPARED)) {
      const amountIn = (table) => (table.has(id) ? amountOf(table.get(id)) : 0);
      row.here[name] = amountIn(own);
      row.usual[name] = medianOf(others.map(amountIn));
    }
    return row;
  });
  return {siblings, rows};
}

const extraOf = (row, name) =>
  row.here[name] === null || row.usual[name] === null ? null : row.here[name] - row.usual[name];

function extraColumn(title, name) {
  const value = (row) => extraOf(row, name);
  return {...column.time(title, value), show: (row) => riseTimeText(value(row))};
}

function siblingColumns(rows, kind) {
  const {name} = kind;
  const most = largest(rows, (row) => extraOf(row, name)) || 1;
  const others = SEES_WAITING ? ["work", "waiting"].filter((each) => each !== name) : [];
  return [
    functionColumn(),
    {
      ...extraColumn("Extra", name),
      classes: "share self",
      help: `Its own ${kind.noun} here, less the median of that in the usual sections`,
      share: (row) => Math.max(0, extraOf(row, name)) / most,
    },
    {...column.time(kind.title, (row) => row.here[name]), key: "self"},
    column.time("Usually", (row) => row.usual[name]),
    column.count(
      "Calls",
      (row) => row.here.calls,
      (row) => isThrottled(row.id),
    ),
    column.count(
      "Usual calls",
      (row) => row.usual.calls,
      (row) => isThrottled(row.id),
    ),
    ...others.map((each) => extraColumn(`± ${each}`, each)),
  ];
}

class SiblingsPanel {
  #table = new Table("sibling", {sortBy: "extra", onMove: selectRow});
  #columns = remembered(siblingColumns);

  #compared = remembered((part, hidden) => {
    const {siblings, rows} = part.section ? compareWithSiblings(part, hidden) : {rows: []};
    byId("siblings").hidden = !rows.length;
    if (!rows.length) return rows;
    const {wall, median} = part.section;
    byId("sibling-summary").textContent = joinFacts(
      median && `${(wall / median).toFixed(2)} × the median of ${timeText(median)}`,
      `compared with ${siblings
        .map((each) => each.label)
        .sort(compareTexts)
        .join(", ")}`,
    );
    return rows;
  });

  #matching = remembered((rows, found) => rows.filter((row) => found?.has(row.id) ?? true));

  show(part, hidden, kind, selected, found) {
    const all = this.#compared(part, hidden);
    const rows = this.#matching(all, found);
    this.#table.show(this.#columns(all, kind), rows);
    // The section opens on its answer, at the top, and not on whatever was selected before.
    this.#table.current = rows.find((row) => row.id === selected) ?? null;
    this.#table.repaint();
  }
}
