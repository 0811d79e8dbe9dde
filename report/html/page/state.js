// The page's one state: the fields of its address. A control only changes the state, and the views
// only read it, so a reload, a link and Back all show what the reader saw.
"use strict";

// Browsers refuse a page that changes its address more than about 20 times a second for long.
const ADDRESS_BURST = 50;
const ADDRESS_INTERVAL_MS = 100;
// How the reader likes the page is no step to take back.
const PREFERENCES = ["theme", "notes"];

class PageState {
  #fields = new URLSearchParams(location.hash.slice(1));
  #render = null;
  #freeAt = 0; // when all the writes so far would be done, at one in each interval
  #timer = null;

  // Calls `render` now, and after every change.
  start(render) {
    this.#render = render;
    addEventListener("popstate", (event) => this.#arrive(event.state !== null));
    render();
  }

  // An address can hold anything, so each of these has an answer for a field that makes no sense.

  text(name) {
    return this.#fields.get(name) ?? "";
  }

  list(name) {
    return this.#fields.getAll(name).filter(Boolean);
  }

  flag(name) {
    return this.text(name) === "1";
  }

  number(name) {
    return /^\d{1,18}$/.test(this.text(name)) ? Number(this.text(name)) : null;
  }

  choice(name, choices, usual = choices[0]) {
    return choices.includes(this.text(name)) ? this.text(name) : usual;
  }

  // A step that Back retraces. `change` has fields' new values; null, false and "" remove a field.
  go(change) {
    const fields = this.#changed(change);
    if (`${fields}` === `${this.#fields}`) return;
    if (this.#timer !== null || history.state === null) this.#write("replaceState");
    this.#fields = fields;
    this.#write("pushState");
    this.#render();
  }

  // A change that is too small or too frequent to be a step, such as a letter of a search.
  adjust(change) {
    this.#fields = this.#changed(change);
    if (this.#freeAt - performance.now() < ADDRESS_BURST * ADDRESS_INTERVAL_MS) {
      this.#write("replaceState");
    } else {
      this.#timer ??= setTimeout(() => this.#write("replaceState"), ADDRESS_INTERVAL_MS);
    }
    this.#render();
  }

  // The field's list with `item` added, or taken out if it was there.
  toggled(name, item) {
    const items = this.list(name);
    return items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
  }

  #changed(change) {
    const fields = new URLSearchParams(this.#fields);
    for (const [name, value] of Object.entries(change)) {
      fields.delete(name);
      for (const each of [value].flat()) {
        if (each || each === 0) fields.append(name, each === true ? 1 : each);
      }
    }
    fields.sort();
    return fields;
  }

  #write(method) {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#freeAt = Math.max(this.#freeAt, performance.now()) + ADDRESS_INTERVAL_MS;
    history[method]("visited", "", `#${this.#fields}`);
  }

  #arrive(wasVisited) {
    const kept = wasVisited ? PREFERENCES.map((name) => [name, this.text(name)]) : [];
    this.#fields = new URLSearchParams(location.hash.slice(1));
    this.adjust(Object.fromEntries(kept));
  }
}

const state = new PageState();

// Wraps a function so that it runs again only for other arguments than the last. Every change
// renders the whole page, and this is what keeps that cheap.
function remembered(compute) {
  let last = null;
  let result;
  return (...given) => {
    if (!last || given.some((each, i) => each !== last[i])) {
      result = compute(...given);
      last = given;
    }
    return result;
  };
}
