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
  if (ns < 1000) return `${ns} ns`;
  if (ns < 999.5e3) return `${threeDigits(ns / 1e3)} µs`;
  if (ns < 999.5e6) return `${threeDigits(ns / 1e6)} ms`;
  return `${threeDigits(ns / 1e9)} s`;
}

const exactText = new Intl.NumberFormat("en").format;
const roundedText = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 3})
  .format;

// Exact as far as a column has room. Calls that were not counted are null.
function countText(count) {
  if (count === null) return "–";
  return count < 1e9 ? exactText(count) : roundedText(count);
}

function counted(count, one, many = `${one}s`) {
  return `${exactText(count)} ${count === 1 ? one : many}`;
}

const callsText = (calls, one = "call") => (calls === null ? "" : counted(calls, one));

const shareText = (part, whole) =>
  part === null ? "–" : `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

// `a::b::c` as ["b::", "c"]. Outer namespaces take much room and seldom tell functions apart.
function shortName(name) {
  const parts = name.split("::");
  return [parts.length > 1 ? `${parts.at(-2)}::` : "", parts.at(-1)];
}

function qualifiedName(name) {
  const [qualifier, own] = shortName(name);
  return [element("span", "qualifier", element("bdi", "", qualifier)), element("span", "", own)];
}

// For tests and benchmarks: milliseconds from opening the file to the first complete picture.
function markWhenReady() {
  requestAnimationFrame(() => setTimeout(() => {
    document.body.dataset.readyMs = performance.now();
  }));
}

// `query` is in lower case.
const holds = (text, query) => text.toLowerCase().includes(query);
