// Starts the page, and shows the tab that the state names.
"use strict";

// `search` is the field of the state that the search box stands for.
const TABS = {
  functions: {View: FunctionsTab, search: "search", isOffered: true},
  timeline: {View: TimelineTab, search: "search", isOffered: HAS_TIMELINE},
  threads: {View: ThreadsTab, search: "search-threads", isOffered: profile.threads.length > 1},
  sections: {View: SectionsTab, search: "search-sections", isOffered: profile.sections.length > 0},
  timers: {View: TimersTab, search: "search-timers", isOffered: profile.timers.length > 0},
  run: {View: RunTab, search: "search-run", isOffered: true},
};
const OFFERED_TABS = Object.keys(TABS).filter((name) => TABS[name].isOffered);

const currentTab = () => state.choice("tab", OFFERED_TABS);
const openTab = (name) => state.go({tab: name === OFFERED_TABS[0] ? null : name});

function offerTabs() {
  OFFERED_TABS.forEach((name, index) => {
    const tab = byId(`${name}-tab`);
    tab.hidden = false;
    tab.addEventListener("click", () => openTab(name));
    tab.addEventListener("keydown", (event) => {
      const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (!step || isShortcut(event)) return;
      const next = OFFERED_TABS.at((index + step) % OFFERED_TABS.length);
      byId(`${next}-tab`).focus();
      openTab(next);
    });
  });
}

const showTab = remembered((shown) => {
  for (const name of OFFERED_TABS) {
    byId(name).hidden = name !== shown;
    Object.assign(byId(`${name}-tab`), {
      ariaSelected: name === shown,
      tabIndex: name === shown ? 0 : -1,
    });
  }
  byId("time-kinds").hidden = shown !== "functions" || !SEES_WAITING;
  byId("part").hidden = shown !== "functions" || partsByKey.size < 2;
  byId("hide").hidden = shown === "timers" || shown === "run";
});

// A search that is shortened or cleared keeps the row that it had led to. Any other goes to its
// first match, unless it finds the function that the reader picked.
function selectionAfter(query) {
  const before = queryIn("search");
  const picked = functionIn("selected");
  if (before.includes(query)) return before ? TABS.functions.view.selected : picked;
  return findFunctions(query).has(picked) ? picked : null;
}

function offerSearch() {
  const search = byId("search");
  search.addEventListener("input", () =>
    state.adjust({
      [TABS[currentTab()].search]: search.value,
      ...(currentTab() === "functions" && {
        selected: selectionAfter(search.value.trim().toLowerCase()),
      }),
    }),
  );
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    (currentTab() === "functions"
      ? byId("function-table")
      : byId(currentTab()).querySelector("[tabindex]")
    ).focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input") || isShortcut(event)) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
}

function render() {
  const tab = TABS[currentTab()];
  showTheme(currentTheme());
  showHeader();
  showTab(currentTab());
  showTimeKind(currentTimeKind());
  showPartChoice(currentPart());
  showHiding(currentHidden());
  showValue("search", state.text(tab.search));
  // A tab costs nothing until it is opened.
  (tab.view ??= new tab.View()).show();
}

offerThemes();
offerHeader();
offerTabs();
offerTimeKinds();
offerParts();
offerHiding();
offerSearch();
state.start(render);
markWhenReady();
