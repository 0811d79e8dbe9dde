// Gives functions the self time that they gain from hidden ones, where no path says on which edge.
// It follows report/model/hiding_gains.c, step by step.
"use strict";

const sumEdges = (edges) => edges.reduce(addEdge, newEdge());

// An amount that was not measured counts as the largest.
const leastAmount = (one, other) => (one === null ? other : Math.min(one, other ?? Infinity));
const mostAmount = (...amounts) => (amounts.includes(null) ? null : Math.max(...amounts));

// Under recursion, a share can exceed all the time that a function spent in callees. The excess
// goes to the other functions, by the room that they have left.
function withExcessMoved(gains, callersOf) {
  const parts = gains.map(() => newEdge());
  const excess = newEdge();
  let hasRoom = false;
  const cut = gains.map((gain, i) => {
    if (!callersOf.has(gain.callee)) return {...gain};
    const row = sumEdges(callersOf.get(gain.callee));
    const room = amountLess(row.outerTime, row.self);
    const gained = gain.self ?? 0;
    parts[i].self = amountLess(room, gained);
    hasRoom ||= room === null || room > gained;
    if (room === null || gained <= room) return {...gain};
    const [kept, over] = divideEdge(gain, [newEdge({self: room}), newEdge({self: gained - room})]);
    addEdge(excess, over);
    return {...kept, callee: gain.callee};
  });
  if (excess.self === 0 || !hasRoom) return gains;
  divideEdge(excess, parts);
  return cut.map((gain, i) => addEdge(gain, parts[i]));
}

// Each edge gets a part by its time in callees.
function addGain(gain, callers) {
  const parts = callers.map((edge) => newEdge({self: amountLess(edge.total, edge.self)}));
  divideEdge(gain, parts).forEach((part, i) => addEdge(callers[i], part));
}

// Self time is part of total time, and joined edges were never open for longer than their callee.
function boundTotals(callers) {
  const row = sumEdges(callers);
  callers[0].outerTime = addAmounts(callers[0].outerTime, amountLess(row.self, row.outerTime) ?? 0);
  for (const edge of callers) {
    edge.total = mostAmount(leastAmount(edge.total, row.outerTime), edge.outerTime, edge.self);
    edge.ccalls = leastAmount(mostAmount(edge.ccalls, edge.outerCalls), edge.calls);
  }
}

// Each of `gains` is an edge with no caller, which holds self time for its callee.
function withGains(placed, gains) {
  const edges = combineEdges(placed);
  const callersOf = groupBy(edges, (edge) => edge.callee);
  for (const gain of withExcessMoved(combineEdges(gains), callersOf)) {
    if (callersOf.has(gain.callee)) {
      addGain(gain, callersOf.get(gain.callee));
    } else {
      edges.push(gain); // a section can lack the call that led to a function
    }
  }
  const combined = combineEdges(edges);
  groupBy(combined, (edge) => edge.callee).forEach(boundTotals);
  return combined;
}
