// The arithmetic of edges, as report/model/profile.c and shares.c have it. An edge is one caller's
// calls of one callee. Its `outerCalls` and `outerTime` are its share of the callee's own row.
"use strict";

// In the order in which a block has them.
const EDGE_AMOUNTS = [...profile.measures, "outerCalls", "outerTime"];
const EDGE_COUNTS = ["calls", "ccalls", "outerCalls"];
const NOT_SELF_TIMES = [...EDGE_COUNTS, "total", "outerTime"];
const NO_AMOUNTS = Object.fromEntries(
  ["caller", "callee", ...EDGE_AMOUNTS].map((name) => [name, 0]),
);

const newEdge = (members) => Object.assign({...NO_AMOUNTS}, members);

function readEdges(numbers) {
  const edges = [];
  const names = Object.keys(NO_AMOUNTS);
  for (let at = 0; at < numbers.length;) {
    const edge = {...NO_AMOUNTS};
    for (const name of names) edge[name] = numbers[at++];
    edges.push(edge);
  }
  return edges;
}

// What is left of an amount after a part, and never less than 0.
const amountLess = (amount, part) => (amount === null ? null : Math.max(0, amount - part));

function addEdge(sum, edge) {
  for (const name of EDGE_AMOUNTS) {
    sum[name] = (name === "calls" ? addCounts : addAmounts)(sum[name], edge[name]);
  }
  return sum;
}

// New edges with each caller and callee once, ordered by callee and caller, without empty ones.
function combineEdges(edges) {
  const combined = [];
  for (const edge of edges.toSorted(
    (one, other) => one.callee - other.callee || one.caller - other.caller,
  )) {
    const last = combined.at(-1);
    if (last?.callee === edge.callee && last.caller === edge.caller) {
      addEdge(last, edge);
    } else if (EDGE_AMOUNTS.some((name) => edge[name])) {
      combined.push({...edge});
    }
  }
  return combined;
}

function keepSelfTime(edge) {
  for (const name of NOT_SELF_TIMES) edge[name] = 0;
  return edge;
}

// Returns a function that gives each weight in turn its part, so that the parts add up exactly.
function dealer(amount, allWeight) {
  return (weight) => {
    if (amount === null || !weight) return amount === null ? null : 0;
    const scaled = amount * weight + Math.floor(allWeight / 2);
    const part = Number.isSafeInteger(scaled + allWeight)
      ? Math.floor(scaled / allWeight)
      : Number((BigInt(amount) * BigInt(weight) + BigInt(allWeight) / 2n) / BigInt(allWeight || 1));
    amount -= part;
    allWeight -= weight;
    return part;
  };
}

// Divides each amount of `whole` among `parts`, which hold the weights for it beforehand. Where
// they hold none, times follow their self times, and counts their calls.
function divideEdge(whole, parts) {
  for (const name of ["outerCalls", "outerTime", ...profile.measures]) {
    const guides = EDGE_COUNTS.includes(name) ? [name, "calls", "self"] : [name, "self", "calls"];
    const guide = guides.find((each) => parts.some((part) => part[each]));
    const weigh = (part) => (guide ? (part[guide] ?? 0) : 1);
    const take = dealer(whole[name], sumOf(parts, weigh));
    for (const part of parts) part[name] = take(weigh(part));
  }
  return parts;
}
