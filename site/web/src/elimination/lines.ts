// The inequalities, as fields that the reader can edit and switch.

import { button, element, fill, message } from "../dom";
import type { Problem } from "./picture";

export interface Line {
  text: string;
  on: boolean;
}

interface Row {
  toggle: HTMLInputElement;
  field: HTMLInputElement;
  note: HTMLElement;
}

let notes = 0;

export class Lines {
  readonly #list = element("ol", { class: "elimination-lines", "aria-label": "Inequalities" });
  readonly #add = button("quiet", () => this.#append({ text: "", on: true }).field.focus(), "Add a line");
  #rows: Row[] = [];

  constructor(
    parent: HTMLElement,
    private readonly most: number,
    onChange: () => void,
  ) {
    fill(parent, this.#list, this.#add);
    this.#list.addEventListener("input", onChange);
  }

  /** One inequality to a line, with a blank for each that is off, so that the numbers stay. */
  get source(): string {
    return this.#rows.map(({ toggle, field }) => (toggle.checked ? field.value : "")).join("\n");
  }

  set(lines: Line[]): void {
    this.#rows = [];
    fill(this.#list);
    for (const line of lines) this.#append(line);
  }

  mark(problems: Problem[]): void {
    for (const [i, { field, note }] of this.#rows.entries()) {
      const problem = problems.find(({ line }) => line === i + 1);
      field.setAttribute("aria-invalid", String(problem !== undefined));
      fill(note, problem && message(problem.message));
    }
  }

  #append({ text, on }: Line): Row {
    const number = this.#rows.length + 1;
    const note = element("span", { class: "elimination-problem", id: `elimination-problem:${++notes}` });
    const toggle = element("input", { type: "checkbox", "aria-label": `Use inequality ${number}` });
    const field = element("input", {
      type: "text",
      "aria-label": `Inequality ${number}`,
      "aria-describedby": note.id,
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: "false",
    });
    toggle.checked = on;
    field.value = text;
    // Whoever edits a line wants to see it.
    field.addEventListener("input", () => {
      toggle.checked = true;
    });
    const row = { toggle, field, note };
    this.#rows.push(row);
    this.#list.append(element("li", {}, toggle, field, note));
    this.#add.hidden = number >= this.most;
    return row;
  }
}
