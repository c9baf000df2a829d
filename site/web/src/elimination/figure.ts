// Brings the picture of an elimination to life. The build supplies its first steps, and the engine all others.

import { button, describeError, element, fill, find, part } from "../dom";
import { engine } from "../engine/shared";
import { type Line, Lines } from "./lines";
import { type Picture, showStep, type View } from "./picture";

interface Setup {
  lines: Line[];
  mostLines: number;
  view: View;
  picture: Picture;
}

/** Half-typed inequalities are seldom readable, so a redraw waits for a pause. */
const PAUSE_MS = 200;

class Figure {
  readonly #lines: Lines;
  readonly #variable = element("select", {}, element("option", {}, "x"), element("option", {}, "y"));
  readonly #back = button("", () => this.#turnTo(this.#step - 1), "Back");
  readonly #next = button("primary", () => this.#turnTo(this.#step + 1), "Next");
  readonly #all = button("quiet", () => this.#turnTo(this.#last), "All steps");
  readonly #position = element("span", { class: "elimination-position" });
  #picture: Picture;
  #step = 0;
  #redrawing = new AbortController();

  constructor(
    private readonly root: HTMLElement,
    private readonly setup: Setup,
  ) {
    this.#picture = setup.picture;
    this.#lines = new Lines(part(root, "given"), setup.mostLines, () => void this.#redraw());
    this.#variable.addEventListener("change", () => void this.#redraw());
    const reset = button("quiet", () => this.reset(true), "Reset");
    fill(part(root, "tools"), element("label", {}, "Eliminate ", this.#variable), reset);
    fill(part(root, "pager"), this.#back, this.#next, this.#all, this.#position);
  }

  get #last(): number {
    return this.#picture.steps.length - 1;
  }

  reset(isAnnounced: boolean): void {
    this.#redrawing.abort();
    this.#lines.set(this.setup.lines);
    this.#variable.value = this.setup.view.eliminate;
    this.#picture = this.setup.picture;
    this.#show(0);
    if (isAnnounced) this.#announce("The picture is as it was at first.");
  }

  #turnTo(step: number): void {
    if (step < 0 || step > this.#last || "outdated" in this.root.dataset) return;
    this.#show(step);
    this.#announce(`${this.#position.textContent}. ${this.#picture.steps[step]}`);
  }

  #show(step: number): void {
    this.#step = step;
    delete this.root.dataset.outdated;
    showStep(find(this.root, "svg"), part(this.root, "steps"), this.#picture, step);
    this.#position.textContent = `Step ${step + 1} of ${this.#last + 1}`;
    this.#enable(step > 0, step < this.#last);
  }

  /** A button that is really disabled would drop the keyboard's focus. */
  #enable(back: boolean, next: boolean): void {
    this.#back.setAttribute("aria-disabled", String(!back));
    for (const forward of [this.#next, this.#all]) forward.setAttribute("aria-disabled", String(!next));
  }

  #announce(text: string): void {
    part(this.root, "announcer").textContent = text.replaceAll("`", "");
  }

  #fail(brief: string, detail: string): void {
    this.root.dataset.outdated = "";
    this.#position.textContent = brief;
    this.#enable(false, false);
    this.#announce(detail);
  }

  async #redraw(): Promise<void> {
    this.#redrawing.abort();
    this.#redrawing = new AbortController();
    const { signal } = this.#redrawing;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    const view: View = { ...this.setup.view, eliminate: this.#variable.value === "x" ? "x" : "y" };
    try {
      const picture = await engine.call("elimination", { source: this.#lines.source }, { signal }, view);
      this.#lines.mark(picture.problems ?? []);
      const [problem] = picture.problems ?? [];
      if (problem) return this.#fail(`Line ${problem.line} can't be read`, `Line ${problem.line}: ${problem.message}.`);
      // A reader who has reached the end wants to see what the change comes to.
      const isAtEnd = this.#step === this.#last;
      this.#picture = picture;
      this.#show(isAtEnd ? this.#last : Math.min(this.#step, this.#last));
      this.#announce(`Redrawn. ${this.#position.textContent}. ${picture.steps[this.#step]}`);
    } catch (error) {
      const text = `Not redrawn: ${describeError(error)}.`;
      if (!signal.aborted) this.#fail(text, text);
    }
  }
}

export function startElimination(root: HTMLElement): void {
  new Figure(root, JSON.parse(root.dataset.setup ?? "")).reset(false);
}
