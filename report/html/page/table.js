// A sortable table that makes elements only for the rows in view, so its length costs nothing.
"use strict";

const ROW_HEIGHT = 24;  // as in page.css
const SPARE_ROWS = 8;

// Scrolls as little as it takes. `covered` is the height of a heading that sticks to the top.
function scrollToShow(view, top, height, covered) {
  const least = top + height + covered - view.clientHeight;
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, least));
}

// A column has a `title`, CSS `classes`, a `value` to sort a row by, and what to `show` for it:
// a string, or a list of strings and elements. A `share` from 0 to 1 draws a bar behind that.
const column = {
  text: (title, value, classes = "text") => ({title, classes, value, show: value, isText: true}),
  time: (title, value, classes = "") => (
    {title, classes: `figure ${classes}`, value, show: (row) => timeText(value(row))}),
  count: (title, value, classes = "") => (
    {title, classes: `count ${classes}`, value, show: (row) => countText(value(row))}),
  share: (title, value, whole, classes = "") => ({
    title, value,
    classes: `share ${classes}`,
    show: (row) => shareText(value(row), whole()),
    share: (row) => value(row) / (whole() || 1),
  }),
};

class Table {
  rows = [];
  current = null;  // the row that has the cursor

  // `options` may have: `sortBy`, a column's title, without which rows keep their order; `empty`,
  // the text for no rows; `onMove(row)`, for the cursor; and `onOpen(row)`, for a click or Enter.
  constructor(id, columns, options) {
    Object.assign(this, {columns, options, view: byId(id), body: element("div", "body")});
    this.headings = columns.map((each) => this.#makeHeading(each));
    const head = element("div", "row head", ...this.headings);
    head.role = "row";
    this.body.role = "rowgroup";
    Object.assign(this.view, {className: "table", role: "grid", tabIndex: 0});
    this.view.append(head, this.body);
    this.view.addEventListener("scroll", () => this.#render());
    this.view.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#render()).observe(this.view);
    if (options.sortBy) this.#sortBy(columns.find((each) => each.title === options.sortBy));
  }

  // Takes over `rows`, and keeps the cursor if its row is among them.
  show(rows) {
    this.rows = rows;
    if (!rows.includes(this.current)) this.current = null;
    if (this.sorted) {
      const {value} = this.sorted, sign = this.ascending ? 1 : -1;
      rows.sort((one, other) => {
        const first = value(one), second = value(other);
        return sign * ((first > second) - (first < second));
      });
    }
    this.view.ariaRowCount = rows.length + 1;
    this.body.style.height = `${Math.max(rows.length, 1) * ROW_HEIGHT}px`;
    if (!this.current || this.sorted) this.view.scrollTop = 0;
    this.#render();
  }

  // Puts the cursor on `row`, which may be missing, without telling `onMove`.
  reveal(row) {
    const index = this.rows.indexOf(row);
    this.current = index < 0 ? null : row;
    if (index >= 0) scrollToShow(this.view, index * ROW_HEIGHT, ROW_HEIGHT, ROW_HEIGHT);
    this.#render();
  }

  #makeHeading(each) {
    const heading = element("div", each.classes, each.title);
    heading.role = "columnheader";
    if (each.help) heading.title = each.help;
    if (this.options.sortBy) {
      heading.replaceChildren(element("button", "", each.title));
      heading.addEventListener("click", () => this.#sortBy(each));
    }
    return heading;
  }

  #sortBy(chosen) {
    this.ascending = chosen === this.sorted ? !this.ascending : Boolean(chosen.isText);
    this.sorted = chosen;
    const order = this.ascending ? "ascending" : "descending";
    this.headings.forEach((heading, i) => {
      heading.ariaSort = this.columns[i] === chosen ? order : null;
    });
    this.show(this.rows);
  }

  #render() {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.view.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    this.view.removeAttribute("aria-activedescendant");
    const inView = this.rows.slice(first, first + count);
    const made = inView.map((row, i) => this.#makeRow(row, first + i));
    if (!this.rows.length) made.push(element("p", "empty", this.options.empty ?? "No matches."));
    this.body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.body.replaceChildren(...made);
  }

  #makeRow(row, index) {
    const made = element("div", "row", ...this.columns.map((each) => Table.#makeCell(each, row)));
    Object.assign(made, {role: "row", ariaRowIndex: index + 2, ariaSelected: row === this.current});
    if (row === this.current) {
      made.id = `${this.view.id}-row-${index}`;
      this.view.setAttribute("aria-activedescendant", made.id);
    }
    made.addEventListener("click", () => {
      this.#moveTo(index);
      this.options.onOpen?.(row);
    });
    return made;
  }

  static #makeCell(each, row) {
    const shown = each.show(row);
    const content = Array.isArray(shown) ? shown : [element("span", "", shown)];
    const cell = element("div", {className: each.classes, role: "gridcell"}, ...content);
    if (each.isText) cell.title = each.tip?.(row) || each.value(row);
    if (each.share) cell.style.setProperty("--share", `${100 * each.share(row)}%`);
    return cell;
  }

  #moveTo(index) {
    const row = this.rows[Math.max(0, Math.min(index, this.rows.length - 1))];
    if (!row) return;
    this.reveal(row);
    this.options.onMove?.(row);
  }

  #onKey(event) {
    if (event.target !== this.view) return;
    const page = Math.max(1, Math.floor(this.view.clientHeight / ROW_HEIGHT) - 2);
    const step = {
      ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity,
    }[event.key];
    if (step) {
      this.#moveTo(this.rows.indexOf(this.current) + step);
    } else if (event.key === "Enter" && this.current) {
      this.options.onOpen?.(this.current);
    } else {
      return;
    }
    event.preventDefault();
  }
}
