// Follows the system's choice of light or dark, until the reader makes another.
"use strict";

// `repaint` draws again what the styles do not reach.
function offerThemes(repaint) {
  const {dataset} = document.documentElement;
  const useDark = (isDark) => {
    dataset.theme = isDark ? "dark" : "light";
    byId("theme").textContent = isDark ? "Light" : "Dark";
    repaint();
  };
  const preference = matchMedia("(prefers-color-scheme: dark)");
  preference.addEventListener("change", () => useDark(preference.matches));
  byId("theme").addEventListener("click", () => useDark(dataset.theme !== "dark"));
  useDark(preference.matches);
}
