// Shows the selected function's source with the time of each line, from html_source.c's excerpts.
"use strict";

const excerptsByFunction = remembered(() =>
  groupBy(
    readTexts("excerpts").map(([id, file, problem, rows]) => ({
      id,
      file,
      problem,
      lines: rows.map(([number, time, text]) => ({number, time, text})),
    })),
    (excerpt) => excerpt.id,
  ),
);

const timeOfLines = (excerpt) => sumOf(excerpt.lines, (line) => line.time);

function lineElement({number, time, text}, whole, hottest) {
  const made = element(
    "div",
    time ? "line hot" : "line",
    element("span", "", time ? shareText(time, whole) : ""),
    element("span", "", time ? timeText(time) : ""),
    element("span", "", `${number}`),
    element("code", "", text ?? ""),
  );
  made.style.setProperty("--heat", `${Math.round(15 + (85 * time) / hottest)}%`);
  made.classList.toggle("hottest", time === hottest);
  return made;
}

function excerptElements({file, problem, lines}, whole, hottest) {
  const texts = lines.filter((line) => line.text);
  const indent = texts.reduce((least, {text}) => Math.min(least, text.search(/\S|$/)), Infinity);
  const heading = baseName(file) + (problem ? ` ${problem}, so there is no text` : "");
  return [
    element("p", {className: "file", title: file}, heading),
    ...lines.flatMap((line, i) => [
      ...(i && line.number > lines[i - 1].number + 1 ? [element("div", "gap", "⋯")] : []),
      lineElement({...line, text: line.text?.slice(indent)}, whole, hottest),
    ]),
  ];
}

function sourceRemark(self, placed) {
  if (!self && !placed) return "No sample fell in it.";
  if (!placed) {
    return "No line is known. Lines need -g, and are not looked up in the C or C++ runtime.";
  }
  return [
    self > placed && `${timeText(self - placed)} (${shareText(self - placed, self)}) has no line.`,
    profile.omitsSource && "The text was left out by --no-source.",
  ]
    .filter(Boolean)
    .join(" ");
}

// Lines are summed over the whole run, so `row` is from its table.
function showSource(row, scope) {
  byId("source").hidden = !profile.hasLines || !row;
  if (byId("source").hidden) return;
  const isOwn = (excerpt) => excerpt.file === profile.functions[row.id].file;
  const excerpts = (excerptsByFunction().get(row.id) ?? []).toSorted(
    (one, other) => isOwn(other) - isOwn(one) || timeOfLines(other) - timeOfLines(one),
  );
  const placed = sumOf(excerpts, timeOfLines);
  const whole = Math.max(row.self, placed);
  const hottest = largest(
    excerpts.flatMap((excerpt) => excerpt.lines),
    (line) => line.time,
  );
  byId("source-scope").textContent = joinFacts("shares of its self time", scope);
  showText("source-remark", sourceRemark(row.self, placed));
  const view = byId("source-lines");
  view.hidden = !placed;
  view.replaceChildren(
    element(
      "div",
      "sheet",
      ...excerpts.flatMap((excerpt) => excerptElements(excerpt, whole, hottest)),
    ),
  );
  view.scrollTo(0, (view.querySelector(".hottest")?.offsetTop ?? 0) - view.clientHeight / 2);
}
