// A sortable table that makes elements only for the rows in view, so its length costs nothing.
"use strict";

// As in page.css.
const ROW_HEIGHT = 24;
const HEAD_HEIGHT = 26;

const SPARE_ROWS = 8;
const COLUMN_STEP = 84;
const LONGEST_TITLE = 7; // that a column of times has room for

// Scrolls as little as it takes. `covered` is the height of a heading that sticks to the top.
function scrollToShow(view, top, height, covered) {
  const least = top + height + covered - view.clientHeight;
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, least));
}

// A column has a `title`, CSS `classes`, a `value` to sort a row by, and what to `show` for it:
// a string, or a list of strings and elements. A `share` from 0 to 1 draws a bar behind that. The
// address calls it by its `key`, if it has one, and otherwise by its title.
const column = {
  text: (title, value, classes = "text") => ({title, classes, value, show: value, isText: true}),
  time: (title, value, classes = title.length > LONGEST_TITLE ? "roomy" : "") => ({
    title,
    classes: `figure ${classes}`,
    value,
    show: (row) => timeText(value(row)),
  }),
  count: (title, value, isPartial = () => false) => ({
    title,
    classes: "count",
    value,
    show: (row) => countText(value(row), isPartial(row)),
  }),
  share: (title, value, whole, classes = "") => ({
    title,
    value,
    classes: `share ${classes}`,
    show: (row) => shareText(value(row), whole()),
    share: (row) => value(row) / (whole() || 1),
  }),
};

const explained = (help, each) => ({...each, help});
const columnKey = (each) => each.key ?? each.title.toLowerCase();

// episode_2 comes before episode_10.
const compareTexts = new Intl.Collator("en", {numeric: true}).compare;

// What was not measured comes last in either direction.
function sortedRows(rows, {value, isText}, sign) {
  const compare = isText ? compareTexts : (one, other) => (one > other) - (one < other);
  return rows
    .map((row) => ({row, key: value(row)}))
    .sort(
      (one, other) =>
        (one.key === null) - (other.key === null) || sign * compare(one.key, other.key),
    )
    .map(({row}) => row);
}

class Table {
  rows = [];
  columns = [];
  current = null; // the row that has the cursor
  #elements = new Map(); // of the rows in view
  #lastOrder = "";

  // `options` may have: `sortBy`, a column's key, without which rows keep their order; `empty`, the
  // text for no rows; `onMove(row, isClick)`, for the cursor; and `onOpen(row)`, for a click or
  // Enter.
  constructor(name, options) {
    Object.assign(this, {
      options,
      field: `sort-${name}`,
      view: byId(`${name}-table`),
      head: element("div", {className: "row head", role: "row"}),
      body: element("div", {className: "body", role: "rowgroup"}),
    });
    Object.assign(this.view, {className: "table", role: "grid", tabIndex: 0});
    this.view.append(element("div", "sheet", this.head, this.body));
    this.view.addEventListener("scroll", () => this.repaint());
    this.view.addEventListener("keydown", (event) => this.#onKey(event));
    this.body.addEventListener("click", (event) => this.#onClick(event));
    new ResizeObserver(() => this.repaint()).observe(this.view);
  }

  // Keeps the cursor if its row is still there. A row's `inner` rows, if it has any, follow it.
  show(columns, rows) {
    this.#showHeadings(columns);
    this.#showRows(columns, rows, state.text(this.field));
  }

  #showHeadings = remembered((columns) => {
    this.columns = columns;
    this.head.replaceChildren(...columns.map((each) => this.#makeHeading(each)));
  });

  // The field holds a column's key, after a `-` if its usual order is reversed.
  #order() {
    const text = state.text(this.field);
    const isReversed = text.startsWith("-");
    const named = (key) => this.columns.find((each) => each.value && columnKey(each) === key);
    const chosen = this.options.sortBy && named(text.slice(Number(isReversed)));
    return chosen ? {by: chosen, isReversed} : {by: named(this.options.sortBy), isReversed: false};
  }

  #showRows = remembered((columns, rows, order) => {
    const {by, isReversed} = this.#order();
    const rises = Boolean(by?.isText) !== isReversed;
    const sorted = (some) => (by ? sortedRows(some, by, rises ? 1 : -1) : some);
    this.rows = sorted(rows).flatMap((row) => (row.inner ? [row, ...row.inner(sorted)] : row));
    columns.forEach((each, i) => {
      this.head.children[i].ariaSort = each !== by ? null : rises ? "ascending" : "descending";
    });
    if (!this.rows.includes(this.current)) this.current = null;
    this.view.ariaRowCount = this.rows.length + 1;
    this.body.style.height = `${Math.max(this.rows.length, 1) * ROW_HEIGHT}px`;
    if (!this.current || order !== this.#lastOrder) this.view.scrollTop = 0;
    this.#lastOrder = order;
    this.#elements.clear();
    this.repaint();
  });

  // Puts the cursor on `row`, which may be missing, without telling `onMove`.
  reveal(row) {
    const index = this.rows.indexOf(row);
    this.current = index < 0 ? null : row;
    if (index >= 0) scrollToShow(this.view, index * ROW_HEIGHT, ROW_HEIGHT, HEAD_HEIGHT);
    this.repaint();
  }

  #makeHeading(each) {
    const heading = element("div", each.classes, each.title);
    heading.role = "columnheader";
    if (each.help) heading.title = each.help;
    if (this.options.sortBy && each.value) {
      heading.replaceChildren(element("button", "", each.title));
      heading.addEventListener("click", () => {
        const {by, isReversed} = this.#order();
        state.adjust({[this.field]: (by === each && !isReversed ? "-" : "") + columnKey(each)});
      });
    }
    return heading;
  }

  // Rows that stay in view keep their elements. A click is lost if its row is replaced under it.
  repaint() {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.view.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const inView = this.rows.slice(first, first + count);
    const before = this.#elements;
    this.#elements = new Map(
      inView.map((row, i) => [row, before.get(row) ?? this.#makeRow(row, first + i)]),
    );
    this.view.removeAttribute("aria-activedescendant");
    for (const [row, made] of this.#elements) {
      made.ariaSelected = row === this.current;
      if (row === this.current) this.view.setAttribute("aria-activedescendant", made.id);
    }
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    const wanted = [...this.#elements.values()];
    const {children} = this.body;
    if (!this.rows.length) wanted.push(element("p", "empty", this.options.empty ?? "No matches."));
    if (wanted.length !== children.length || wanted.some((made, i) => made !== children[i])) {
      this.body.replaceChildren(...wanted);
    }
  }

  #makeRow(row, index) {
    const made = element("div", "row", ...this.columns.map((each) => Table.#makeCell(each, row)));
    return Object.assign(made, {
      id: `${this.view.id}-row-${index}`,
      role: "row",
      ariaRowIndex: index + 2,
    });
  }

  static #makeCell(each, row) {
    const shown = each.show(row);
    const content = Array.isArray(shown) ? shown : [element("span", "", shown)];
    const cell = element("div", {className: each.classes, role: "gridcell"}, ...content);
    if (each.isText) cell.title = each.tip?.(row) || each.value?.(row) || "";
    if (each.share) cell.style.setProperty("--share", `${100 * each.share(row)}%`);
    return cell;
  }

  #onClick(event) {
    const line = event.target.closest(".row");
    if (!line || isRepeatedClick(event)) return;
    const index = line.ariaRowIndex - 2;
    const row = this.rows[index];
    this.#moveTo(index, true);
    this.options.onOpen?.(row);
  }

  #moveTo(index, isClick) {
    const row = this.rows[clamp(index, 0, this.rows.length - 1)];
    if (!row) return;
    this.reveal(row);
    this.options.onMove?.(row, isClick);
  }

  #onKey(event) {
    if (event.target !== this.view || isShortcut(event)) return;
    const page = Math.max(1, Math.floor(this.view.clientHeight / ROW_HEIGHT) - 2);
    const step = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    if (step) {
      this.#moveTo(this.rows.indexOf(this.current) + step, false);
    } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      this.view.scrollLeft += event.key === "ArrowLeft" ? -COLUMN_STEP : COLUMN_STEP;
    } else if (event.key === "Enter" && this.current) {
      this.options.onOpen?.(this.current);
    } else {
      return;
    }
    event.preventDefault();
  }
}

// For a table's `onMove`. A click is a step for Back, and a run of arrow keys is not.
const selectRow = (row, isClick) => state[isClick ? "go" : "adjust"]({selected: row.id});

// The sign before a row that opens, or the room for one.
function twisty(canOpen, isOpen, depth) {
  const made = element("span", "twisty", canOpen ? (isOpen ? "▾" : "▸") : "");
  made.style.marginLeft = `min(${16 * depth}px, 60%)`;
  return made;
}
