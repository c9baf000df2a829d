// A textarea as a surface, for screen readers, dictation and keyboards that get on badly with CodeMirror.

import { element } from "../dom";
import type { Snapshot } from "../engine/operations";
import {
  type Change,
  type Document,
  type EditorEvents,
  LONGEST_TYPED,
  offsetIn,
  PROGRAM_ATTRIBUTES,
  type Surface,
} from "./surface";

const AS_CODE = { wrap: "off", spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
const MOST_ROWS = 30;

export class PlainSurface implements Surface {
  readonly #area = element("textarea", { ...PROGRAM_ATTRIBUTES, ...AS_CODE });
  #length = 0;
  #selected = 0;
  #document: Document | undefined;

  constructor(parent: HTMLElement, events: EditorEvents) {
    parent.replaceChildren(this.#area);
    this.#area.addEventListener("beforeinput", () => {
      this.#selected = this.#area.selectionEnd - this.#area.selectionStart;
    });
    this.#area.addEventListener("input", (event) => {
      const { inputType = "", data } = event as InputEvent;
      const inserted = Math.max(this.text.length - this.#length, data?.length ?? 0);
      const removed = Math.max(this.#length - this.text.length, this.#selected);
      this.#selected = 0;
      this.#fit();
      events.changed({ arrived: inputType.startsWith("insertFrom") || inserted > LONGEST_TYPED, removed });
    });
    this.#area.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      events.submitted();
    });
  }

  get text(): string {
    return this.#area.value;
  }

  show(document: Document): void {
    this.showSnapshot(undefined);
    if (document === this.#document) return;
    this.#document = document;
    this.#area.value = document.text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#fit();
  }

  apply(changes: Change[]): void {
    const area = this.#area;
    const ordered = changes.toSorted((a, b) => a.from - b.from);
    const from = ordered[0]?.from ?? 0;
    let to = from;
    let insert = "";
    for (const change of ordered) {
      insert += this.text.slice(to, change.from) + change.insert;
      to = change.to;
    }
    // Only an edit made as if typed enters the browser's undo history, and that needs the focus.
    const focused = document.activeElement;
    area.focus({ preventScroll: true });
    area.setSelectionRange(from, to);
    this.#selected = to - from;
    if (document.activeElement !== area || !document.execCommand("insertText", false, insert)) {
      area.setRangeText(insert, from, to);
      area.dispatchEvent(new InputEvent("input", { data: insert }));
    }
    area.setSelectionRange(from, from);
    if (focused instanceof HTMLElement && focused !== document.body) focused.focus({ preventScroll: true });
    else area.blur();
    this.showLine(this.text.slice(0, from).split("\n").length);
  }

  goTo(line: number, column: number): void {
    const offset = offsetIn(this.text, line, column);
    this.#area.setSelectionRange(offset, offset);
    this.#area.focus();
    this.showLine(line);
  }

  showLine(line: number): void {
    const area = this.#area;
    const height = Number.parseFloat(getComputedStyle(area).lineHeight);
    const top = (line - 1) * height;
    if (top < area.scrollTop || top + 2 * height > area.scrollTop + area.clientHeight) {
      area.scrollTop = top - area.clientHeight / 3;
    }
  }

  /** The style sheet paints a band behind the step's line. */
  showSnapshot(snapshot: Snapshot | undefined): void {
    this.#area.style.setProperty("--step-line", snapshot ? String(snapshot.step.line) : null);
    if (snapshot) this.showLine(snapshot.step.line);
  }

  #fit(): void {
    this.#length = this.text.length;
    this.#area.rows = this.text.split("\n", MOST_ROWS).length;
  }
}
