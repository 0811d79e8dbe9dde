// Shows functions' names short, and yet so that no two look the same.
"use strict";

const LONGEST_PARAMETERS = 28;

// The text report has the same signs.
const THROTTLED = {sign: "+", words: "throttled", help: "Later calls are their caller's time."};
const OVERHEAD = {sign: "*", words: "mostly overhead", help: "Most of its own work is callprof's."};

const functionName = (id) => (id === NO_FUNCTION ? profile.noCaller : profile.functions[id].name);
const isThrottled = (id) => Boolean(profile.functions[id]?.throttled);

// `a::b::c` as ["b::", "c"]. Outer namespaces take much room and seldom tell functions apart.
function shortName(name) {
  const parts = name.split("::");
  return [parts.length > 1 ? `${parts.at(-2)}::` : "", parts.at(-1)];
}

const withoutNamespaces = (text) => text.replace(/\b\w+::/g, "");

// `f(lib::vector<int> const&) const` gives `(vector const&) const`.
function briefParameters({signature}) {
  let text = signature;
  for (let before = ""; text !== before;) {
    before = text;
    text = text.replace(/<[^<>]*>/g, "");
  }
  return withoutNamespaces(text).match(/\([^()]*\)[\w &]*$/)?.[0] ?? "";
}

// Gives each signature the words at which it parts from the others.
function partingWords(signatures) {
  const all = signatures.map((text) => ({
    words: text.match(/[\p{L}\p{N}_#]+|[*&]+/gu) ?? [],
    own: [],
  }));
  const waiting = [[all, 0]];
  while (waiting.length) {
    const [group, at] = waiting.pop();
    const branches = groupBy(group, ({words}) => words[at]);
    for (const [word, branch] of branches) {
      if (word === undefined) continue;
      if (branches.size > 1) branch.forEach(({own}) => own.push(word));
      if (branch.length > 1) waiting.push([branch, at + 1]);
    }
  }
  return all.map(({own}) => (own.length ? ` ‹${own.join(" ")}›` : ""));
}

function shortParameters(namesakes) {
  const lists = namesakes.map(briefParameters);
  return lists.map((list) => (list.length <= LONGEST_PARAMETERS ? list : "(…)"));
}

// Each is tried in turn on the functions that still look the same.
const DISTINCTIONS = [
  shortParameters,
  (namesakes) => partingWords(namesakes.map((each) => withoutNamespaces(each.signature))),
  (namesakes) => partingWords(namesakes.map((each) => each.signature || each.name)),
  (namesakes) => namesakes.map((each) => ` ${each.source}`),
  (namesakes) => namesakes.map((each) => ` ${each.module}`),
  (namesakes) => namesakes.map((each) => ` #${each.id}`),
];

function distinguish(namesakes) {
  namesakes.forEach((each) => {
    each.distinction = "";
  });
  for (const textsOf of DISTINCTIONS) {
    for (const alike of groupBy(namesakes, (each) => each.distinction).values()) {
      const texts = alike.length > 1 ? textsOf(alike) : [];
      if (new Set(texts).size > 1) {
        alike.forEach((each, i) => {
          each.distinction += texts[i];
        });
      }
    }
  }
}

const shortText = (each) => shortName(each.name).join("");
const allNamesakes = remembered(() => groupBy(profile.functions.slice(1), shortText));

// What follows the name of a function that has namesakes, such as `(int)`.
function distinctionOf(id) {
  if (id === NO_FUNCTION) return "";
  const each = profile.functions[id];
  if (each.distinction === undefined) distinguish(allNamesakes().get(shortText(each)) ?? [each]);
  return each.distinction;
}

const briefLabel = (id) => shortName(functionName(id)).join("") + distinctionOf(id);

// `form` is "sign" or "words". No mark gives no elements.
function markElements(mark, form) {
  return mark ? [element("span", {className: "mark", title: mark.help}, mark[form])] : [];
}

function nameElements(id) {
  const [qualifier, own] = shortName(functionName(id));
  // These two lose their beginnings first, as their ends say more.
  const fromEnd = (classes, text) =>
    text ? [element("span", classes, element("bdi", "", text))] : [];
  return [
    ...fromEnd("qualifier", qualifier),
    element("span", "", own),
    ...fromEnd("distinction", distinctionOf(id)),
  ];
}
