// Lists the selected function's slowest calls, each with where its time went.
"use strict";

// Where the part's own division is unknown, that of the whole call can still settle it. The text
// report has the same rule.
function mainState(part, call) {
  const known = part.work === null ? call : part;
  const enough = known.duration - part.duration / 2;
  const states = {blocked: known.blocked, preempted: known.preempted, working: known.work};
  return Object.keys(states).find((name) => states[name] > enough);
}

// `50.4 ms in lock_table, mostly blocked`: the deepest part with more than half of the time.
function verdictOn(call, hidden) {
  const culprit = partsOfCall(call, hidden).findLast((part) => part.duration > call.duration / 2);
  const mostly = mainState(culprit ?? call, call);
  return [
    culprit && `${timeText(culprit.duration)} in ${briefLabel(culprit.id)}`,
    mostly && `mostly ${mostly}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function placeOfCall(call) {
  const section = sectionOfCall(call);
  return joinFacts(
    `at ${timeText(call.start)}`,
    threadLabel(threadOfCall(call)),
    section && `section ${section.name}`,
  );
}

function slowCallItem(call, hidden) {
  const content = [
    element("b", "", timeText(call.duration)),
    element("span", "", joinFacts(call.ending, verdictOn(call, hidden)) || "returned"),
    element("span", "quiet", placeOfCall(call)),
  ];
  // CPU time is no common axis, so a profile can have slowest calls and no timeline.
  if (!call.process.droppedBelow) return element("li", "", element("div", "call", ...content));
  const properties = {className: "call", title: "Open in the timeline"};
  return element(
    "li",
    "",
    button(properties, () => openInTimeline(call), ...content),
  );
}

function showSlowest(id, hidden, scope) {
  const calls = slowCallsByFunction().get(id) ?? [];
  byId("slowest").hidden = !calls.length;
  byId("slowest-scope").textContent = scope;
  byId("slowest-calls").replaceChildren(...calls.map((call) => slowCallItem(call, hidden)));
}
