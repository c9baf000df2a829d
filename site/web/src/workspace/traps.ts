// The switches that put an example's traps in and take them out. Whether a trap is on is
// read from the text, so the switches stay true through typing, undo and reloads.

import { button, element, fill } from "../dom";
import type { Change } from "../editor/editor";
import type { Example, Trap } from "./example";

interface Position {
  on: boolean;
  flip: Change[];
}

/** Where a switch stands, unless the reader has rewritten the lines that it changes. */
function positionOf(trap: Trap, text: string): Position | undefined {
  for (const on of [false, true]) {
    const flip = trap.edits.map(({ find, replace }) => {
      const [present, insert] = on ? [replace, find] : [find, replace];
      const from = text.indexOf(present);
      return { from, to: from + present.length, insert };
    });
    if (flip.every((change) => change.from >= 0)) return { on, flip };
  }
  return undefined;
}

/** A text with all of an example's traps switched out. */
export function withoutTraps(example: Example | undefined, text: string): string {
  const edits = (example?.traps ?? []).filter((trap) => positionOf(trap, text)?.on).flatMap((trap) => trap.edits);
  return edits.reduce((changed, { find, replace }) => changed.replace(replace, () => find), text);
}

export class TrapSwitches {
  readonly #root: HTMLElement;
  readonly #apply: (changes: Change[]) => void;
  readonly #note = element("p", { class: "trap-note" });
  #switches: { trap: Trap; control: HTMLButtonElement; position?: Position }[] = [];
  #example: Example | undefined;

  constructor(root: HTMLElement, apply: (changes: Change[]) => void) {
    this.#root = root;
    this.#apply = apply;
  }

  /** Shows an example's switches as they stand in a text, and its summary while none is on. */
  show(example: Example | undefined, text: string): void {
    if (example !== this.#example || !example) this.#offer(example);
    this.#update(text);
  }

  #offer(example: Example | undefined): void {
    const { traps = [], summary } = example ?? {};
    this.#example = example;
    this.#switches = traps.map((trap, index) => {
      const control = button("trap", () => this.#flip(index), trap.title);
      control.setAttribute("role", "switch");
      return { trap, control };
    });
    this.#root.hidden = traps.length === 0 && !summary;
    fill(
      this.#root,
      this.#switches.map(({ control }) => control),
      this.#note,
    );
  }

  #update(text: string): void {
    for (const entry of this.#switches) {
      entry.position = positionOf(entry.trap, text);
      entry.control.disabled = !entry.position;
      entry.control.setAttribute("aria-checked", String(entry.position?.on ?? false));
    }
    const notes = this.#switches.filter(({ position }) => position?.on).map(({ trap }) => trap.note);
    const rewritten = this.#switches.some(({ position }) => !position);
    this.#note.textContent =
      notes.join(" ") ||
      (rewritten ? "You have changed what a switch edits. Reset brings it back." : (this.#example?.summary ?? ""));
  }

  #flip(index: number): void {
    const position = this.#switches[index]?.position;
    if (position) this.#apply(position.flip);
  }
}
