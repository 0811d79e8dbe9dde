// Turns figures and names into text and elements. Names enter the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

// `properties` is an object, or just the class names. `children` are elements and strings.
function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? {className: properties} : properties);
  made.append(...children);
  return made;
}

const onClick = (id, act) => byId(id).addEventListener("click", act);

function button(properties, act, ...children) {
  const made = element("button", properties, ...children);
  made.addEventListener("click", act);
  return made;
}

// The first click of a double click has moved what lies under the pointer.
const isRepeatedClick = (event) => event.detail > 1;

// These belong to the browser, as Alt and Left do.
const isShortcut = (event) => event.altKey || event.ctrlKey || event.metaKey;

// An empty text hides the element.
function showText(id, text) {
  Object.assign(byId(id), {textContent: text, hidden: !text});
}

// Setting the same value would move the caret.
function showValue(id, value) {
  if (byId(id).value !== value) byId(id).value = value;
}

// Spells out the characters that are invisible, break a line or reorder their neighbours.
function visible(text) {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    const digits = character.charCodeAt(0).toString(16);
    return digits.length > 2 ? `\\u${digits}` : `\\x${digits.padStart(2, "0")}`;
  });
}

function threeDigits(value) {
  return value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

// A time that was not measured is null.
function timeText(ns) {
  if (ns === null) return "–";
  if (ns < 1000) return `${Math.round(ns)} ns`;
  if (ns < 999.5e3) return `${threeDigits(ns / 1e3)} µs`;
  if (ns < 999.5e6) return `${threeDigits(ns / 1e6)} ms`;
  return `${threeDigits(ns / 1e9)} s`;
}

const exactText = new Intl.NumberFormat("en").format;
const roundedText = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 3})
  .format;

const riseTimeText = (ns) => (ns ? `${ns > 0 ? "+" : "-"}${timeText(Math.abs(ns))}` : timeText(ns));

// Exact as far as a column has room. Calls that were not counted are null. A count is partial if
// throttling stopped it.
function countText(count, isPartial = false) {
  if (count === null) return "–";
  return (count < 1e9 ? exactText(count) : roundedText(count)) + (isPartial ? "+" : "");
}

function counted(count, one, many = `${one}s`) {
  return `${exactText(count)} ${count === 1 ? one : many}`;
}

function callsText(calls, isPartial = false, one = "call") {
  if (calls === null) return "";
  return isPartial ? `${exactText(calls)}+ ${one}s` : counted(calls, one);
}

const shareText = (part, whole) =>
  part === null ? "–" : `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

// Figures that wrap as wholes.
const figureElements = (...figures) =>
  figures.filter(Boolean).map((figure) => element("span", "", figure));

// For tests and benchmarks: milliseconds from opening the file to the first complete picture.
function markWhenReady() {
  requestAnimationFrame(() =>
    setTimeout(() => {
      document.body.dataset.readyMs = performance.now();
    }),
  );
}

// `query` is in lower case.
const holds = (text, query) => text.toLowerCase().includes(query);

// A page that stopped half way would otherwise show old figures under new headings.
addEventListener("error", ({message, error}) => {
  if (!error) return; // a notice from the browser, such as that of a ResizeObserver
  byId("fault")?.remove();
  document.body.prepend(
    element(
      "p",
      {id: "fault", className: "warning", role: "alert"},
      `This page has a fault, so what it shows may be wrong: ${message}`,
    ),
  );
});
