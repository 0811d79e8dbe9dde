// Folds hidden functions into their callers, with the figures of `callprof report --hide`. It
// follows report/model/hiding.c, step by step, and a test compares the two.
"use strict";

const STAND_IN_NAME = "[hidden]";

// A report that was written with --hide has it already.
function addStandIn() {
  const {functions} = profile;
  const known = functions.find((each) => each.name === STAND_IN_NAME && !each.module);
  if (known) return known.id;
  functions.push(readFunction([STAND_IN_NAME, "", "", 0, "", false], functions.length));
  return functions.length - 1;
}

// It stands for hidden functions that have no caller to take their time.
const STAND_IN = addStandIn();

const hidesFunction = (text, {id, name, module, file}) =>
  id !== NO_FUNCTION &&
  id !== STAND_IN &&
  (name.startsWith(text) || module.includes(text) || file.includes(text));

const hiddenBy = remembered((listed) => {
  const texts = JSON.parse(listed);
  const has = profile.functions.map((each) => texts.some((text) => hidesFunction(text, each)));
  return {texts, has, standIn: STAND_IN, count: sumOf(has, Number)};
});

// The same object for as long as the state hides the same.
const currentHidden = () => hiddenBy(JSON.stringify(state.list("hide")));

const sharesOfSelfTime = (edge, owners) =>
  divideEdge(
    keepSelfTime({...edge}),
    owners.map(({id, weight}) => newEdge({callee: id, self: weight})),
  );

// Whole calls are dealt first, and times follow them, so that no caller has time without a call.
function sharesOfCalls(edge, owners) {
  const outerCalls = edge.outerCalls ?? 0;
  const innerCalls = amountLess(edge.calls ?? 0, outerCalls);
  // A function's call of itself is never the outermost.
  const outerWeight = (owner) => (owner.id === edge.callee ? 0 : owner.weight);
  const takeOuter = dealer(outerCalls, sumOf(owners, outerWeight));
  const takeInner = dealer(
    innerCalls,
    sumOf(owners, (owner) => owner.weight),
  );
  return divideEdge(
    edge,
    owners.map((owner) => {
      const part = newEdge({
        caller: owner.id,
        callee: edge.callee,
        outerCalls: takeOuter(outerWeight(owner)),
      });
      part.calls = part.outerCalls + takeInner(owner.weight);
      part.outerTime = outerCalls ? part.outerCalls : outerWeight(owner);
      part.self = outerCalls + innerCalls > 0 ? part.calls : owner.weight;
      return part;
    }),
  );
}

// Adds to `placed` or `gains`. Returns whether that took no estimate.
function shareEdge(edge, hidden, owners, {placed, gains}) {
  const {has} = hidden;
  if (edge.caller === NO_FUNCTION && has[edge.callee]) edge = {...edge, callee: hidden.standIn};
  const list = has[edge.caller] ? owners.of(edge.caller) : [{id: edge.caller, weight: 1}];
  if (has[edge.callee]) {
    for (const part of sharesOfSelfTime(edge, list)) gains.push(part);
  } else {
    for (const part of has[edge.caller] ? sharesOfCalls(edge, list) : [edge]) placed.push(part);
  }
  return list.length === 1;
}

// Under --fast, a function that had no count must not come out with one of 0.
function blankUncounted(shown, before) {
  const counted = new Set(before.filter((edge) => edge.calls !== null).map((edge) => edge.callee));
  for (const edge of shown) {
    edge.ccalls = edge.outerCalls = null;
    if (edge.calls === 0 && !counted.has(edge.callee)) edge.calls = null;
  }
}

// Returns the new `edges`, and whether they are an estimate. A section has no `paths`.
function hideInEdges(edges, paths, hidden) {
  const {placed, rest, leads} = followPaths(edges, paths, hidden);
  const owners = new Owners([...leads, ...rest], hidden);
  const gains = [];
  let isExact = true;
  for (const edge of rest) isExact = shareEdge(edge, hidden, owners, {placed, gains}) && isExact;
  const shown = withGains(placed, gains);
  if (edges.some((edge) => edge.ccalls === null)) {
    // Paths without counts can only divide calls by time, unless there is nothing to divide.
    isExact &&= !edges.some(
      ({caller, callee, calls}) =>
        hidden.has[caller] && !hidden.has[callee] && calls > 0 && owners.of(caller).length > 1,
    );
    blankUncounted(shown, edges);
  }
  return {edges: shown, isEstimate: !isExact};
}
