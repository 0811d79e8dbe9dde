// Reads the profile's description and its call paths, which html_data.c wrote. Times are
// nanoseconds, and an amount that was not measured is null.
"use strict";

// The caller of outermost calls, and the function of a marked path.
const NO_FUNCTION = 0;

const largest = (rows, value) => rows.reduce((most, row) => Math.max(most, value(row)), 0);
const sumOf = (rows, value) => rows.reduce((sum, row) => sum + value(row), 0);

// A sum with an unmeasured part is unmeasured, so that a part never passes for the whole.
const addAmounts = (one, other) => (one === null || other === null ? null : one + other);
// Calls that no hook saw are passed over instead.
const addCounts = (one, other) => (one === null ? other : one + (other ?? 0));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function readBlock(id, reviver) {
  const block = byId(id);
  return block && JSON.parse(block.textContent, reviver);
}

const readTexts = (id) =>
  readBlock(id, (key, value) => (typeof value === "string" ? visible(value) : value));

function readFunction([name, signature, file, line, module, throttled], id) {
  const place = file && line ? `${file}:${line}` : file;
  return {id, name, signature, file, place, source: baseName(place) || module, module, throttled};
}

function readProfile() {
  const described = readTexts("description");
  const parts = (kind, list) =>
    list.map((part, index) => ({
      ...part,
      index,
      key: `${kind}-${index}`,
      process: described.processes[part.process],
    }));
  return {
    ...described,
    functions: described.functions.map(readFunction),
    vias: new Map(described.vias.map(([caller, callee, via]) => [`${caller}>${callee}`, via])),
    threads: parts("thread", described.threads),
    sections: parts("section", described.sections),
  };
}

const profile = readProfile();

const pairKey = (one, other) => one * profile.functions.length + other;

// A thread's paths, parents first. A `parent` is an index, or -1. time_kinds.js fills in `wait`.
function readPaths(threadIndex) {
  const numbers = readBlock(`paths-${threadIndex}`);
  const paths = [];
  for (let i = 0; i < numbers.length; i += 4) {
    const self = numbers[i + 3] ?? 0;
    paths.push({parent: numbers[i], id: numbers[i + 1], calls: numbers[i + 2], self, wait: 0});
  }
  return paths;
}

// The ids of the functions that a search finds; null for no search. Signatures count only when no
// name matches, since in C++ nearly every signature mentions the program's main types.
const findFunctions = remembered((query) => {
  if (!query) return null;
  const found = new Set();
  for (const field of ["name", "signature"]) {
    profile.functions.forEach((each, id) => holds(each[field], query) && found.add(id));
    if (found.size) break;
  }
  return found;
});

const queryIn = (field) => state.text(field).trim().toLowerCase();

// The id of a function in a field of the state, or null.
function functionIn(field) {
  const id = state.number(field);
  return id && id < profile.functions.length ? id : null;
}
