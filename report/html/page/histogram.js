// Shows how long the selected function's calls took, with the percentiles.
"use strict";

const MOST_BARS = 48;
const FEWEST_BARS = 12;
const PERCENTILES = ["p50", "p90", "p99", "max"];

// As length_bucket_start has it.
function bucketStart(bucket) {
  const {shortest, perOctave} = profile.buckets;
  return shortest * 2 ** Math.floor(bucket / perOctave) * (1 + (bucket % perOctave) / perOctave);
}

// Bars of {from, to, calls}, of as many buckets each as it takes. Those too short for a bucket come
// first.
function barsOf({shortCalls, buckets}) {
  const bars = shortCalls ? [{from: 0, to: profile.buckets.shortest, calls: shortCalls}] : [];
  const last = buckets.at(-2) ?? -1;
  const spare = Math.max(0, Math.floor((FEWEST_BARS - (last - buckets[0])) / 2));
  const first = shortCalls ? 0 : Math.max(0, buckets[0] - spare);
  let width = 1;
  while (last - first >= MOST_BARS * width) width *= 2;
  const firstBar = Math.floor(first / width);
  const offset = bars.length - firstBar;
  for (let bar = firstBar; bar <= Math.max(last / width, firstBar + FEWEST_BARS - 1); bar++) {
    bars.push({from: bucketStart(bar * width), to: bucketStart((bar + 1) * width), calls: 0});
  }
  for (let i = 0; i < buckets.length; i += 2) {
    bars[Math.floor(buckets[i] / width) + offset].calls += buckets[i + 1];
  }
  return bars;
}

// In a section or a window, the longest call is known only to its bucket.
const lengthText = (row, name) => (name === "max" && row.isBound ? "<" : "") + timeText(row[name]);

class Histogram {
  #bars = [];
  #pointed = null; // an index
  #view = byId("histogram");

  constructor() {
    const view = this.#view;
    view.addEventListener("pointerover", ({target}) =>
      this.#point([...view.children].indexOf(target)),
    );
    view.addEventListener("pointerleave", () => this.#point(-1));
    view.addEventListener("keydown", (event) => this.#onKey(event));
  }

  // `scope` names whose calls they are, if not those of the part that is shown.
  show(row, scope) {
    byId("lengths").hidden = !row?.lengths;
    if (!row?.lengths) return;
    const bars = (this.#bars = barsOf(row.lengths));
    const calls = sumOf(bars, (bar) => bar.calls);
    byId("lengths-scope").textContent = joinFacts(
      `${counted(calls, "call")} returned${isThrottled(row.id) ? " before it was throttled" : ""}`,
      scope,
    );
    // Heights are logarithmic, or the one slow call in a million could not be seen.
    const tallest = Math.log1p(largest(bars, (bar) => bar.calls));
    this.#view.replaceChildren(
      ...bars.map((bar) => {
        const made = element("div", bar.from ? "" : "short");
        made.style.setProperty("--height", `${(100 * Math.log1p(bar.calls)) / tallest}%`);
        return made;
      }),
    );
    this.#markPercentiles(row);
    byId("histogram-axis").replaceChildren(
      ...figureElements(
        bars[0].from ? timeText(bars[0].from) : `<${timeText(bars[0].to)}`,
        timeText(bars[Math.floor(bars.length / 2)].from),
        timeText(bars.at(-1).to),
      ),
    );
    byId("percentiles").replaceChildren(
      ...figureElements(...PERCENTILES.map((name) => `${name} ${lengthText(row, name)}`)),
    );
    this.#point(-1);
  }

  // Labels stand on three lines, so that close ones do not cover one another.
  #markPercentiles(row) {
    ["p50", "p90", "p99"].forEach((name, line) => {
      const index = Math.max(
        0,
        this.#bars.findLastIndex((bar) => bar.from <= row[name]),
      );
      const mark = element("span", index > this.#bars.length * 0.8 ? "before" : "", name);
      mark.style.top = `${12 * line}px`;
      this.#view.children[index].append(mark);
    });
  }

  #point(index) {
    const bar = this.#bars[index];
    const all = sumOf(this.#bars, (each) => each.calls);
    this.#pointed = bar ? index : null;
    [...this.#view.children].forEach((each, i) => each.classList.toggle("pointed", i === index));
    const calls = bar && `${counted(bar.calls, "call")} (${shareText(bar.calls, all)})`;
    const range = bar?.from ? `${timeText(bar.from)} to` : "under";
    byId("histogram-status").textContent = bar
      ? `${calls} took ${range} ${timeText(bar.to)}`
      : "Both axes are logarithmic.";
  }

  #onKey(event) {
    const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!step || isShortcut(event)) return;
    event.preventDefault();
    const filled = this.#bars.flatMap((bar, i) => (bar.calls ? i : []));
    const next =
      step > 0
        ? filled.find((i) => i > (this.#pointed ?? -1))
        : filled.findLast((i) => i < (this.#pointed ?? Infinity));
    if (next !== undefined) this.#point(next);
  }
}
