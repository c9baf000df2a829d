// Runs before the first paint, so that a page never flashes in the wrong theme.

const KEY = "proviso.theme";
const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function isDark(): boolean {
  return root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches;
}

root.classList.add("scripted");
try {
  const theme = localStorage.getItem(KEY);
  if (theme) root.dataset.theme = theme;
} catch {
  // With storage blocked, the system's theme applies.
}

/** The newest things that the site relies on. */
const isSupported = CSS.supports("color", "light-dark(red, red)") && "any" in AbortSignal;

document.addEventListener("DOMContentLoaded", () => {
  if (!isSupported) {
    const notice = document.createElement("p");
    notice.className = "notice";
    notice.textContent = "This browser is too old for this site, which needs Chrome 123, Firefox 124 or Safari 17.5.";
    document.querySelector("main")?.prepend(notice);
  }
  const button = document.querySelector(".theme-switch");
  const showState = () => button?.setAttribute("aria-pressed", String(isDark()));
  showState();
  systemDark.addEventListener("change", showState);
  button?.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    showState();
    try {
      localStorage.setItem(KEY, root.dataset.theme);
    } catch {
      // The choice lasts for this page alone.
    }
  });
});
