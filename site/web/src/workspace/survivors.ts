// What a strength study has found about one function.

import { button, code, element, fill, message, plural } from "../dom";
import type { StudiedFunction, Survivor } from "../engine/operations";
import { aside, diffView, eventList, type GoTo, lineLink } from "./details";

export interface SurvivorContext {
  goTo: GoTo;
  run(call: string): void;
  apply(survivor: Survivor): void;
}

/** Further survivors are folded away. */
const MOST_SHOWN = 3;

/** It only ever adds to what it shows, so that a growing report keeps the reader's focus and place. */
export class FunctionFindings {
  readonly node: HTMLElement;
  readonly #context: SurvivorContext;
  readonly #count = element("span");
  readonly #first = element("ul", { class: "survivors" });
  readonly #rest = element("ul", { class: "survivors" });
  readonly #more = element("summary");
  readonly #folded = element("details", { hidden: "" }, this.#more, this.#rest);
  #shown = 0;

  constructor(context: SurvivorContext, f: StudiedFunction) {
    this.#context = context;
    const name = button("verdict-name", () => context.goTo(f.line), f.name);
    this.node = element(
      "div",
      { class: "findings", "data-findings": f.name },
      element("div", { class: "verdict-head" }, name, " ", this.#count),
      f.skipped && element("p", { class: "reason" }, "Not changed: ", message(f.skipped)),
      f.omitted !== undefined && element("p", { class: "reason" }, `${plural(f.omitted, "more change")} left untried`),
      this.#first,
      this.#folded,
    );
  }

  update({ skipped, caught, survivors }: StudiedFunction, isComplete: boolean): void {
    for (const survivor of survivors.slice(this.#shown)) {
      (this.#shown++ < MOST_SHOWN ? this.#first : this.#rest).append(survivorView(this.#context, survivor));
    }
    this.node.hidden = !isComplete && !skipped && caught + survivors.length === 0;
    this.#folded.hidden = this.#shown <= MOST_SHOWN;
    this.#more.textContent = plural(this.#shown - MOST_SHOWN, "more survivor");
    const badge = (mark: string, text: string) => element("span", { class: "badge", "data-mark": mark }, text);
    fill(
      this.#count,
      !skipped && aside(`${caught} caught `),
      survivors.length > 0
        ? badge("unknown", plural(survivors.length, "survivor"))
        : isComplete && caught > 0 && badge("proved", "no survivors"),
    );
  }
}

function survivorView(context: SurvivorContext, s: Survivor): HTMLElement {
  return element(
    "li",
    {},
    diffView(s.before, s.after),
    element("p", {}, code(s.call), " gave ", code(s.original), ", and now gives ", code(s.changed)),
    s.events && eventList(context.goTo, s.events),
    element(
      "p",
      { class: "aside" },
      s.status === "proved" ? "Still PROVED " : "Still passes its tests ",
      lineLink(context.goTo, s),
      " ",
      // A survivor has no tape, without which a run would read other values than these.
      !s.events && button("link", () => context.run(s.call), "run it"),
      " ",
      button("link", () => context.apply(s), "make the change"),
    ),
  );
}
