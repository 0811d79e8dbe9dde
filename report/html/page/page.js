// Starts the page, and keeps the reader's place in its address so that Back and links work.
"use strict";

class Page {
  #tab = null;
  #queries = new Map();  // each tab has its own search
  #parts = new Map([[WHOLE_RUN, {key: WHOLE_RUN, threads: profile.threads}]]);
  #tabs = [...byId("tabs").children];
  #functions = new FunctionsTab((id) => this.#go({selected: id}));
  #overviews;

  constructor() {
    const openPart = (part) => {
      this.#go({tab: "functions", part: part.key});
      byId("function-table").focus();
    };
    this.#overviews = {
      threads: threadsTab(openPart), sections: sectionsTab(openPart),
      timers: timersTab(), run: runTab(),
    };
    this.#showHeader();
    this.#offerParts();
    this.#offerTabs();
    this.#offerSearch();
    offerThemes(() => this.#functions.flame.paint());
    addEventListener("popstate", () => this.#show(this.#placeInAddress()));
    this.#show(this.#placeInAddress());
  }

  #showHeader() {
    const {run, processes, threads} = profile;
    document.title = `${run.command} · callprof`;
    Object.assign(byId("command"), {textContent: run.command, title: run.command});
    byId("headline").textContent = joinFacts(
      `${run.ending || "ended"} after ${timeText(run.wall)}`,
      processes.length > 1 && counted(processes.length, "process", "processes"),
      counted(threads.length, "thread"),
      callsText(profile.calls, profile.someUncounted ? "counted call" : "call"));
    for (const note of profile.notes) {
      byId("notes").append(element("li", note.isWarning ? "warning" : "", note.text));
    }
  }

  #offerParts() {
    const choice = byId("part");
    const offer = (label, parts, nameOf, describe) => {
      if (!parts.length) return;
      const group = element("optgroup", {label});
      for (const part of parts) {
        group.append(new Option(nameOf(part), part.key));
        this.#parts.set(part.key, {key: part.key, ...describe(part)});
      }
      choice.append(group);
    };
    choice.append(new Option("Whole run, all threads", WHOLE_RUN));
    const threads = profile.threads.length > 1 ? profile.threads : [];
    offer("Threads", threads, threadLabel, (thread) => ({threads: [thread]}));
    offer("Sections", profile.sections, (section) => section.name, (section) => ({section}));
    choice.addEventListener("change", () => this.#go({part: choice.value}));
  }

  #offerTabs() {
    byId("threads-tab").hidden = profile.threads.length < 2;
    byId("sections-tab").hidden = !profile.sections.length;
    byId("timers-tab").hidden = !profile.timers.length;
    const offered = this.#tabs.filter((tab) => !tab.hidden);
    offered.forEach((tab, index) => {
      tab.addEventListener("click", () => this.#go({tab: tab.getAttribute("aria-controls")}));
      tab.addEventListener("keydown", (event) => {
        const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
        if (!step || event.altKey) return;
        const next = offered.at((index + step) % offered.length);
        next.focus();
        next.click();
      });
    });
  }

  #offerSearch() {
    const search = byId("search");
    search.addEventListener("input", () => {
      this.#queries.set(this.#tab, search.value);
      this.#show({...this.#place(), selected: null});
    });
    search.addEventListener("keydown", (event) => {
      if (event.key === "Enter") byId(this.#tab).querySelector(".table").focus();
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === search) return;
      event.preventDefault();
      search.focus();
      search.select();
    });
  }

  #place() {
    return {tab: this.#tab, part: byId("part").value, selected: this.#functions.selected};
  }

  #placeInAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const tab = given.get("tab"), part = given.get("part");
    const firstPart = profile.sections[profile.firstSection]?.key ?? WHOLE_RUN;
    return {
      tab: Object.hasOwn(this.#overviews, tab) ? tab : "functions",
      part: this.#parts.has(part) ? part : firstPart,
      selected: Number(given.get("selected")),
    };
  }

  #go(change) {
    const address = () => `#${new URLSearchParams(this.#place())}`;
    const before = address();
    this.#show({...this.#place(), ...change});
    if (address() === before) return;
    // Moving through the table makes no history, so the entry that is left may be out of date.
    history.replaceState(null, "", before);
    history.pushState(null, "", address());
  }

  #show({tab, part, selected}) {
    this.#tab = tab;
    for (const button of this.#tabs) {
      const panel = byId(button.getAttribute("aria-controls"));
      panel.hidden = panel.id !== tab;
      Object.assign(button, {ariaSelected: !panel.hidden, tabIndex: panel.hidden ? -1 : 0});
    }
    Object.assign(byId("part"), {value: part, hidden: tab !== "functions" || this.#parts.size < 2});
    const typed = byId("search").value = this.#queries.get(tab) ?? "";
    const query = typed.trim().toLowerCase();
    if (tab === "functions") {
      this.#functions.show(this.#parts.get(part), query, selected);
    } else {
      this.#overviews[tab](query);
    }
  }
}

new Page();
markWhenReady();
