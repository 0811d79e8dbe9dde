// Reads the changes that difference_html.c wrote, and words them. A change is {old, new}, whose
// amounts are null where they were not measured, with a `status` and whether it may be `chance`.
"use strict";

const [METRIC] = profile.measures;
const measureNamed = (label) => profile.measures.find((each) => each.label === label);

// The row of a function, or of one caller's calls of it, with a change for each measure's label.
function readRow([id, caller, isChance, old, fresh], isPair) {
  const status = old ? (fresh ? "" : "vanished") : "new";
  const row = {id, caller, status};
  profile.measures.forEach((measure, i) => {
    const amount = (side) => (isPair && !measure.ofCallers ? null : side ? side[i] : 0);
    row[measure.label] = {old: amount(old), new: amount(fresh), status, chance: isChance && !i};
  });
  return row;
}

const wholeRow = readRow(profile.whole, false);
const functionRows = new Map(profile.changes.map((each) => [each[0], readRow(each, false)]));
const pairRows = profile.pairs.map((each) => readRow(each, true));

const isKnown = (change) => change.old !== null && change.new !== null;
const riseOf = (change) => (isKnown(change) ? change.new - change.old : 0);

// For times that the table has no row for; sampling_error.c has the same sum.
function isWithinError(change) {
  const [old, fresh] = profile.sides;
  const error = Math.sqrt(change.old * old.sampleStep + change.new * fresh.sampleStep);
  return riseOf(change) !== 0 && Math.abs(riseOf(change)) <= profile.samplingErrors * error;
}

const amountText = (amount, measure) => (measure.isTime ? timeText(amount) : countText(amount));

function riseText(change, measure) {
  if (!isKnown(change)) return amountText(null, measure);
  const rise = riseOf(change);
  return rise ? `${rise > 0 ? "+" : "-"}${amountText(Math.abs(rise), measure)}` : "0";
}

function percentText(change) {
  const mark = change.chance ? "~ " : "";
  if (change.status) return mark + change.status;
  if (!isKnown(change)) return "unknown";
  if (!riseOf(change)) return "0%";
  if (!change.old) return `${mark}from 0`;
  const percent = (100 * riseOf(change)) / change.old;
  return `${mark}${percent > 0 ? "+" : ""}${percent.toFixed(Math.abs(percent) < 1000 ? 1 : 0)}%`;
}

// `calls 100 → 150 (+50.0%)`, or nothing if neither side measured it.
function changeText(change, measure) {
  if (change.old === null && change.new === null) return "";
  const amounts = `${amountText(change.old, measure)} → ${amountText(change.new, measure)}`;
  return `${measure.label} ${amounts} (${percentText(change)})`;
}

function toneOf(change) {
  if (change.chance || !riseOf(change)) return "quiet";
  return riseOf(change) > 0 ? "rose" : "fell";
}
