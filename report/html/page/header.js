// What stands above the tabs: the headline, and the warnings and notes, which fold away.
"use strict";

const SOURCE_NOTE =
  "This file holds parts of the program's source text. To pass it on without them, " +
  "write it again with --no-source.";

// The command that explains a stall gives way to a link, as the page can show that itself.
function noteElement({text, isWarning}) {
  if (
    profile.stall !== null &&
    HAS_TIMELINE &&
    text.startsWith("`callprof report PROFILE --slowest ")
  ) {
    const open = () => openInTimeline(slowCalls()[profile.stall]);
    return element(
      "li",
      "",
      button({id: "stall", className: "link"}, open, "Show it in the timeline."),
    );
  }
  return element("li", isWarning ? "warning" : "", text);
}

function offerHeader() {
  const {command} = profile.run;
  document.title = `${command} · callprof`;
  Object.assign(byId("command"), {textContent: command, title: command});
  Object.assign(byId("holds-source"), {hidden: !profile.holdsSource, title: SOURCE_NOTE});
  const notes = [...profile.notes, ...(profile.holdsSource ? [{text: SOURCE_NOTE}] : [])];
  byId("notes").append(...notes.map(noteElement));
  const warnings = notes.filter((note) => note.isWarning).length;
  Object.assign(byId("notes-toggle"), {
    hidden: !notes.length,
    className: warnings ? "warning" : "",
  });
  byId("notes-toggle").textContent = warnings ? counted(warnings, "warning") : "Notes";
  onClick("notes-toggle", () => state.adjust({notes: byId("notes").hidden ? null : "folded"}));
}

const showHeadline = remembered((hidden) => {
  const {run, processes, threads} = profile;
  const {calls, isPartial, list} = tableOf(WHOLE_RUN, hidden);
  byId("headline").textContent = joinFacts(
    `${run.ending || "ended"} after ${timeText(run.wall)}`,
    processes.length > 1 && counted(processes.length, "process", "processes"),
    counted(threads.length, "thread"),
    callsText(calls, isPartial, list.some((row) => row.calls === null) ? "counted call" : "call"),
  );
});

function showHeader() {
  showHeadline(currentHidden());
  byId("notes").hidden = state.text("notes") === "folded";
  byId("notes-toggle").ariaExpanded = !byId("notes").hidden;
}
