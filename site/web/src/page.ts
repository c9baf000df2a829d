// The script of the book's pages. The editor and the engine load only when an example comes near.

import { dressListings } from "./listings";

dressListings();

type Start = (root: HTMLElement) => void;

/** For each kind of fence that has a script: how to find one, and how to load what starts it. */
const WIDGETS: Record<string, () => Promise<Start>> = {
  ".workspace:not(.exercise *)": async () => (await import("./workspace/live")).startExample,
  ".exercise": async () => (await import("./exercise/widget")).startExercise,
  ".elimination": async () => (await import("./elimination/figure")).startElimination,
};

async function bringToLife(root: HTMLElement, load: () => Promise<Start>): Promise<void> {
  const start = await load().catch(() => undefined);
  if (start) return start(root);
  const summary = root.querySelector('[data-part="summary"]');
  const rest = root.querySelector(".verdict") ? " These verdicts are from the build." : "";
  if (summary) summary.textContent = `The editor could not be loaded.${rest}`;
}

for (const [selector, load] of Object.entries(WIDGETS)) {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) continue;
        observer.unobserve(target);
        void bringToLife(target as HTMLElement, load);
      }
    },
    { rootMargin: "600px" },
  );
  for (const root of document.querySelectorAll(selector)) observer.observe(root);
}
