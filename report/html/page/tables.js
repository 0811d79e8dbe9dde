// Makes the function table of a part of the run, from the blocks that html_tables.c wrote.
"use strict";

const NO_LENGTHS = {p50: null, p90: null, p99: null, max: null, isBound: false, lengths: null};
const MOST_REMEMBERED_TABLES = 40;

// The table of a lone thread is that of the whole run.
const blockOf = ({key}) =>
  `table-${key.startsWith("thread") && profile.threads.length === 1 ? "all-0" : key}`;

// The file has room only for so many.
const hasTable = (part) => byId(blockOf(part)) !== null;

// Its edges are in the order of the model, on which the rounding of shares depends.
function readTableBlock(part) {
  const block = readBlock(blockOf(part));
  return block && {edges: combineEdges(readEdges(block.edges)), lengths: block.lengths};
}

const wholeBlock = readTableBlock({key: "all-0"});
const tableBlock = (part) => (blockOf(part) === "table-all-0" ? wholeBlock : readTableBlock(part));

// What has been worked out is kept for as long as the same functions are hidden.
const cachesFor = remembered(() => ({threads: new Map(), tables: new Map()}));

// A thread's `paths`, and its `edges` unless the file had no room for them.
function threadData(thread, hidden) {
  const {threads} = cachesFor(hidden);
  if (!threads.has(thread)) {
    const data = {edges: tableBlock(thread)?.edges, paths: readPaths(thread.index)};
    if (hidden.count) {
      if (data.edges) Object.assign(data, hideInEdges(data.edges, data.paths, hidden));
      data.paths = foldPaths(data.paths, hidden);
      if (data.edges) recountMarkedPaths(data.paths, data.edges);
    }
    threads.set(thread, data);
  }
  return threads.get(thread);
}

// Returns {edges, isEstimate}, or null if the file had no room for the part.
function edgesOf(part, block, hidden) {
  if (block && !hidden.count) return block;
  if (!part.threads?.every(hasTable)) return block && hideInEdges(block.edges, [], hidden);
  const all = part.threads.map((thread) => threadData(thread, hidden));
  return {
    edges: combineEdges(all.flatMap((data) => data.edges)),
    isEstimate: all.some((data) => data.isEstimate),
  };
}

function newRow(id, callers) {
  const sum = callers.length > 1 ? callers.slice(1).reduce(addEdge, {...callers[0]}) : callers[0];
  const {calls, self, overhead, work, blocked, preempted} = sum;
  return {
    id,
    callers,
    calls,
    self,
    overhead,
    work,
    blocked,
    preempted,
    ccalls: sum.outerCalls,
    total: sum.outerTime,
    ...NO_LENGTHS,
  };
}

function addLengths(rows, lengths) {
  for (const [id, isBound, p50, p90, p99, max, shortCalls, ...buckets] of lengths) {
    if (!rows.has(id)) continue;
    Object.assign(rows.get(id), {p50, p90, p99, max, isBound, lengths: {shortCalls, buckets}});
  }
}

function newTable(part, hidden) {
  const block = tableBlock(part);
  const found = edgesOf(part, block, hidden);
  const edges = found?.edges ?? [];
  const rows = new Map();
  groupBy(edges, (edge) => edge.callee).forEach((callers, id) => rows.set(id, newRow(id, callers)));
  addLengths(rows, block?.lengths ?? []);
  const list = [...rows.values()];
  return {
    rows,
    list,
    edges,
    isLeftOut: !found,
    isEstimate: Boolean(found?.isEstimate),
    calls: list.reduce((sum, row) => addCounts(sum, row.calls), list.length || !found ? null : 0),
    isPartial: list.some((row) => isThrottled(row.id)),
  };
}

// A part has a `key`, and its `threads` unless it is a section.
function tableOf(part, hidden) {
  const {tables} = cachesFor(hidden);
  const table = tables.get(part.key) ?? newTable(part, hidden);
  // A map keeps its order of insertion, so its first is the one that was used longest ago.
  tables.delete(part.key);
  tables.set(part.key, table);
  if (tables.size > MOST_REMEMBERED_TABLES) tables.delete(tables.keys().next().value);
  return table;
}

// As overhead_is_most_of has it.
const isMostlyOverhead = (row) => row.overhead > (row.work ?? row.self ?? Infinity) / 2;

function markOf(row) {
  if (isThrottled(row.id)) return THROTTLED;
  return isMostlyOverhead(row) ? OVERHEAD : null;
}
