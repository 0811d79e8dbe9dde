// The controls that hide a library or a prefix, and bring it back.
"use strict";

const MOST_SUGGESTIONS = 20;

// What would hide a function with its like: its outermost namespace, and its library.
function hidingTextsFor({name, module}) {
  return [name.match(/^\w+::/)?.[0], /\.so\b/.test(module) && module].filter(Boolean);
}

function hideAlso(text) {
  if (text && !state.list("hide").includes(text)) state.go({hide: [...state.list("hide"), text]});
}

// Those with the most self time come first.
function suggestHiding() {
  const times = new Map();
  for (const {callee, self} of wholeBlock.edges) {
    for (const text of hidingTextsFor(profile.functions[callee])) {
      times.set(text, (times.get(text) ?? 0) + self);
    }
  }
  const best = [...times].sort((one, other) => other[1] - one[1]).slice(0, MOST_SUGGESTIONS);
  byId("hide-choices").replaceChildren(...best.map(([text]) => new Option(text, text)));
}

function offerHiding() {
  const input = byId("hide");
  const take = () => {
    const text = input.value.trim();
    input.value = "";
    hideAlso(text);
  };
  input.addEventListener("focus", suggestHiding, {once: true});
  input.addEventListener("keydown", (event) => event.key === "Enter" && take());
  // A suggestion that is picked arrives whole, and not as typed text.
  input.addEventListener("input", ({inputType = "insertReplacementText"}) => {
    if (inputType === "insertReplacementText") take();
  });
}

function hiddenChip(text) {
  const count = sumOf(profile.functions, (each) => hidesFunction(text, each));
  const restore = (event) => {
    if (isRepeatedClick(event)) return;
    state.go({hide: state.toggled("hide", text)});
    if (!event.detail) byId("hide").focus(); // or the keyboard would lose its place with the button
  };
  return button(
    {title: "Show these again"},
    restore,
    element("b", "", visible(text)),
    ` ${count ? counted(count, "function") : "matches nothing"} ×`,
  );
}

const showHiding = remembered(({texts}) => {
  byId("hidden").hidden = !texts.length;
  byId("hidden").replaceChildren(
    element("span", "quiet", "Hidden, with their time in their callers:"),
    ...texts.map(hiddenChip),
  );
});
