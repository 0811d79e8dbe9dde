// Reads the profile from the blocks that html_data.c wrote. Times are nanoseconds.
"use strict";

// The caller of outermost calls, and the function of a marked path.
const NO_FUNCTION = 0;
const WHOLE_RUN = "all-0";

const largest = (rows, value) => rows.reduce((most, row) => Math.max(most, value(row)), 0);
const sumOf = (rows, value) => rows.reduce((sum, row) => sum + value(row), 0);

function readBlock(id, reviver) {
  const block = byId(id);
  return block && JSON.parse(block.textContent, reviver);
}

function readProfile() {
  const described = readBlock("description", (key, value) =>
    typeof value === "string" ? visible(value) : value);
  const functions = described.functions.map(
    ([name, signature, file, line, module, throttled]) => {
      const place = file && line ? `${file}:${line}` : file;
      const source = place.slice(place.lastIndexOf("/") + 1) || module;
      return {name, signature, place, source, module, throttled};
    });
  const parts = (kind, list) => list.map((part, index) => (
    {...part, index, key: `${kind}-${index}`, process: described.processes[part.process]}));
  return {
    ...described,
    functions,
    vias: new Map(described.vias.map(([caller, callee, via]) => [`${caller}>${callee}`, via])),
    threads: parts("thread", described.threads),
    sections: parts("section", described.sections),
  };
}

const profile = readProfile();

// The function table of a part, such as `thread-2`. It is empty if the file had no room for it.
function readTable(partKey) {
  const block = readBlock(`table-${partKey}`);
  const table = {isLeftOut: !block, rows: new Map(), edges: [], time: block?.time ?? 0};
  table.hasWaits = Boolean(block?.hasWaits);
  for (const [id, isMostlyOverhead, ...rest] of block?.rows ?? []) {
    const row = {id, isMostlyOverhead};
    profile.measures.forEach((label, index) => { row[label] = rest[index]; });
    table.rows.set(id, row);
    const {calls, self, total} = row, callers = rest.slice(profile.measures.length);
    for (const [caller, edgeCalls = calls, edgeSelf = self, edgeTotal = total] of callers) {
      table.edges.push({caller, callee: id, calls: edgeCalls, self: edgeSelf, total: edgeTotal});
    }
  }
  table.largestSelf = largest([...table.rows.values()], (row) => row.self);
  return table;
}

// Calls visit(index, parent, function, calls, self) for each path of a thread, parents first.
function forEachPath(thread, visit) {
  const numbers = readBlock(`paths-${thread.index}`);
  for (let i = 0; i < numbers.length; i += 4) {
    visit(i / 4, numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]);
  }
}

// The ids of the functions that a search finds; null for no search. Signatures count only when no
// name matches, since in C++ nearly every signature mentions the program's main types.
function findFunctions(query) {
  if (!query) return null;
  const found = new Set();
  for (const field of ["name", "signature"]) {
    profile.functions.forEach((each, id) => holds(each[field], query) && found.add(id));
    if (found.size) break;
  }
  return found;
}

function processLabel(process) {
  return process.rank >= 0 ? `rank ${process.rank}, pid ${process.pid}` : `pid ${process.pid}`;
}

function threadLabel(thread) {
  const details = [thread.tid && `tid ${thread.tid}`];
  if (profile.processes.length > 1) details.push(processLabel(thread.process));
  return joinFacts(thread.name, ...details);
}
