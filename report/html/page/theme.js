// Follows the system's choice of light or dark, until the reader makes another.
"use strict";

const darkPreference = matchMedia("(prefers-color-scheme: dark)");

const currentTheme = () =>
  state.choice("theme", ["light", "dark"], darkPreference.matches ? "dark" : "light");

function offerThemes() {
  darkPreference.addEventListener("change", () => state.adjust({}));
  onClick("theme", () => state.adjust({theme: currentTheme() === "dark" ? "light" : "dark"}));
}

// Canvases take their colours from the styles, so this comes before they are painted.
const showTheme = remembered((theme) => {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
});
