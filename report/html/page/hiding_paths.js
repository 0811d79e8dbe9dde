// The part of hiding that call paths make exact. It follows report/model/hiding_paths.c, step by
// step.
"use strict";

const PATH_AMOUNTS = ["calls", "ccalls", "self", "total", "outerCalls", "outerTime"];

const isFolded = (hidden, caller, callee) => hidden.has[callee] && caller !== NO_FUNCTION;
const endsKey = (edge) => pairKey(edge.caller, edge.callee);

// A piece is the calls of one edge that go to one edge between shown functions. It has the ends of
// the first, and `weights` with the ends of the second. This makes one for each path.
function startPieces(paths, hidden) {
  const pieces = [];
  for (const {parent, id, calls, self} of paths) {
    const above = pieces[parent];
    const caller = above?.callee ?? NO_FUNCTION;
    const weights = newEdge({calls: calls ?? 0, self, total: self});
    if (isFolded(hidden, caller, id)) {
      weights.caller = above.weights.caller;
      weights.callee = above.weights.callee;
    } else {
      weights.caller = above?.weights.callee ?? NO_FUNCTION;
      weights.callee = hidden.has[id] ? hidden.standIn : id;
    }
    pieces.push({caller, callee: id, weights, newCcalls: 0, newTotal: 0, pathCount: 1});
  }
  for (let i = paths.length - 1; i >= 0; i--) {
    if (paths[i].parent >= 0) pieces[paths[i].parent].weights.total += pieces[i].weights.total;
  }
  return pieces;
}

function discountRecursion(paths, pieces) {
  const parents = paths.map((path) => path.parent);
  const [ofFunction, ofOldEdge, ofNewEdge] = [
    (piece) => piece.callee,
    endsKey,
    (piece) => endsKey(piece.weights),
  ].map((keyOf) => findOutermost(parents, pieces.map(keyOf)));
  pieces.forEach((piece, i) => {
    const {weights} = piece;
    const {calls, total} = weights;
    weights.outerCalls = ofFunction[i] * calls;
    weights.outerTime = ofFunction[i] * total;
    weights.ccalls = ofOldEdge[i] * calls;
    weights.total = ofOldEdge[i] * total;
    piece.newCcalls = ofNewEdge[i] * calls;
    piece.newTotal = ofNewEdge[i] * total;
  });
}

function addPiece(sum, piece) {
  addEdge(sum.weights, piece.weights);
  for (const name of ["newCcalls", "newTotal", "pathCount"]) sum[name] += piece[name];
  return sum;
}

// One piece for each new edge.
function joinPieces(pieces) {
  return [...groupBy(pieces, (piece) => endsKey(piece.weights))]
    .sort(([one], [other]) => one - other)
    .map(([, same]) => same.reduce(addPiece));
}

// The weights of the calls that no path holds, or null if there are none.
function unexplainedOf(edge, pieces) {
  const sum = sumEdges(pieces.map((piece) => piece.weights));
  const rest = newEdge({caller: edge.caller, callee: edge.callee});
  for (const name of PATH_AMOUNTS) rest[name] = amountLess(edge[name], sum[name]);
  // Paths without counts can explain no call, so the calls follow the time.
  if (edge.ccalls === null) rest.calls = 0;
  // Each path's time was rounded down.
  return rest.calls > 0 || rest.self > sumOf(pieces, (piece) => piece.pathCount) ? rest : null;
}

function movedAmount(amount, oldWeight, newWeight) {
  if (!newWeight && oldWeight && amount !== null) return 0;
  return amountLess(addAmounts(amount, newWeight), oldWeight);
}

function divideByPieces(edge, pieces, hidden, followed) {
  const parts = pieces.map((piece) => ({...piece.weights}));
  const rest = unexplainedOf(edge, pieces);
  divideEdge(edge, rest ? [...parts, rest] : parts);
  if (rest) followed.rest.push(rest);
  pieces.forEach(({weights, newCcalls, newTotal}, i) => {
    const part = parts[i];
    part.ccalls = movedAmount(part.ccalls, weights.ccalls, newCcalls);
    part.total = movedAmount(part.total, weights.total, newTotal);
    followed.placed.push(isFolded(hidden, edge.caller, edge.callee) ? keepSelfTime(part) : part);
  });
}

// Divides the edges into those `placed` between shown functions, and the `rest` that the paths do
// not explain. `leads` go from an owner to a hidden function in which it spent time on unkept
// paths.
function followPaths(edges, paths, hidden) {
  const pieces = startPieces(paths, hidden);
  const leads = pieces
    .filter((piece) => piece.callee === NO_FUNCTION && hidden.has[piece.caller])
    .map(({caller, weights}) =>
      newEdge({caller: weights.caller, callee: caller, calls: weights.calls, total: weights.self}),
    );
  discountRecursion(paths, pieces);
  const groups = groupBy(pieces, endsKey);
  const followed = {placed: [], rest: [], leads};
  for (const edge of edges) {
    const group = groups.get(endsKey(edge));
    if (!group) {
      followed.rest.push(edge);
      continue;
    }
    divideByPieces(edge, joinPieces(group), hidden, followed);
    // Calls that no sample saw can lie below any of a hidden function's paths.
    if (edge.ccalls === null) leads.push(edge);
  }
  return followed;
}

// The paths without the hidden functions.
function foldPaths(paths, hidden) {
  const folded = [];
  const places = [];
  const known = new Map();
  for (const path of paths) {
    const parent = places[path.parent] ?? -1;
    const joinsParent = hidden.has[path.id] && parent >= 0;
    const id = hidden.has[path.id] ? hidden.standIn : path.id;
    const key = pairKey(parent + 1, id);
    if (!joinsParent && !known.has(key)) {
      known.set(key, folded.push({parent, id, calls: 0, self: 0, wait: 0}) - 1);
    }
    places.push(joinsParent ? parent : known.get(key));
    const sum = folded[places.at(-1)];
    sum.self += path.self;
    if (!joinsParent) sum.calls = addAmounts(sum.calls, path.calls);
  }
  return folded;
}

// The marked leaves do not say whom their calls went to, but the edges say how many are left.
function recountMarkedPaths(paths, edges) {
  const marked = paths.filter((path) => path.id === NO_FUNCTION && path.calls !== null);
  const callsIn = (some) => sumOf(some, (each) => each.calls ?? 0);
  const take = dealer(
    amountLess(callsIn(edges), callsIn(paths) - callsIn(marked)),
    callsIn(marked),
  );
  for (const path of marked) path.calls = take(path.calls);
}
