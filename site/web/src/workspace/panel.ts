// The panel of verdicts, as it follows the text: it goes stale, fills as verdicts come, and is complete.

import { element, find } from "../dom";
import type { Heading, Progress } from "../engine/operations";
import type { FunctionReport } from "../engine/report";
import { diagnosticView } from "./details";
import { functionView, type PanelContext, waitingView } from "./verdicts";

const keyOf = ({ name, line }: Heading) => `${line} ${name}`;

export class Panel {
  readonly #node: HTMLElement;
  readonly #context: PanelContext;
  /** What is shown of the present text. A card is kept while it is right, since the reader may be using it. */
  readonly #cards = new Map<string, { f?: FunctionReport; node: HTMLElement }>();

  constructor(node: HTMLElement, context: PanelContext) {
    this.#node = node;
    this.#context = context;
  }

  outdate(): void {
    this.#cards.clear();
    for (const shown of this.#node.children) shown.setAttribute("data-stale", "");
  }

  /** Shows the verdicts so far, counterexamples first. The other planned functions are marked as waiting. */
  show({ diagnostics, functions, planned, doing = [] }: Progress): void {
    const activities = new Map(doing.map((heading) => [keyOf(heading), heading.doing]));
    const reached = new Map(functions.map((f) => [keyOf(f), f]));
    const older = new Map(
      Array.from(this.#node.querySelectorAll<HTMLElement>(":scope > [data-stale]"), (n) => [n.dataset.function, n]),
    );
    const cards = planned.map((heading) => {
      const f = reached.get(keyOf(heading));
      let card = this.#cards.get(keyOf(heading));
      if (!card || (card.f !== f && JSON.stringify(card.f) !== JSON.stringify(f))) {
        card = { f, node: f ? functionView(this.#context, f) : this.#waiting(heading, older.get(heading.name)) };
        older.delete(heading.name);
        this.#cards.set(keyOf(heading), card);
      }
      const note = card.node.querySelector(".under-way");
      if (note) note.textContent = `${activities.get(keyOf(heading)) ?? "being checked"}…`;
      return card;
    });
    cards.sort((a, b) => +(b.f?.status === "refuted") - +(a.f?.status === "refuted"));
    this.#arrange([...diagnostics.map((d) => diagnosticView(this.#context.goTo, d)), ...cards.map(({ node }) => node)]);
  }

  /** Says that the waiting functions will get no verdict. */
  abandon(): void {
    for (const note of this.#node.querySelectorAll(".under-way")) note.textContent = "not checked";
  }

  /** A function's card for older text stays, so that the panel doesn't jump. */
  #waiting(heading: Heading, older: HTMLElement | undefined): HTMLElement {
    const node = older ?? waitingView(this.#context.goTo, heading);
    node.querySelector(".under-way")?.remove();
    find(node, ".verdict-name").after(element("span", { class: "aside under-way" }));
    return node;
  }

  /** Moves only the nodes that are out of place, since a node that moves loses the focus. */
  #arrange(nodes: HTMLElement[]): void {
    const kept = new Set<Node>(nodes);
    for (const child of [...this.#node.childNodes]) if (!kept.has(child)) child.remove();
    let next = this.#node.firstChild;
    for (const node of nodes) {
      if (node === next) next = node.nextSibling;
      else this.#node.insertBefore(node, next);
    }
  }
}
