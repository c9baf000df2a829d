// A workspace's editor: CodeMirror, or a textarea if the reader prefers. The choice holds
// for every editor on the site, and is remembered.

import type { Snapshot } from "../engine/operations";
import type { Dialect } from "../engine/report";
import { PlainSurface } from "./plain";
import { RichSurface } from "./rich";
import type { Change, Document, EditorEvents, Findings, Guide, Surface } from "./surface";

export type { Change };

const KEY = "proviso.editor";
const editors = new Set<Editor>();
let isPlain = false;
try {
  isPlain = localStorage.getItem(KEY) === "plain";
} catch {
  // With storage blocked, each page starts with CodeMirror.
}

export class Editor {
  readonly #parent: HTMLElement;
  readonly #choice: HTMLInputElement;
  readonly #events: EditorEvents;
  #surface: Surface;
  #document: Document = { text: "" };
  #findings: Findings | undefined;
  #snapshot: Snapshot | undefined;

  /** `choice` is the checkbox for a plain editor. */
  constructor(parent: HTMLElement, choice: HTMLInputElement, events: EditorEvents) {
    this.#parent = parent;
    this.#choice = choice;
    this.#events = events;
    this.#surface = this.#newSurface();
    editors.add(this);
    choice.addEventListener("change", () => Editor.#choose(choice.checked));
  }

  static #choose(plain: boolean): void {
    isPlain = plain;
    for (const editor of editors) editor.#replaceSurface();
    try {
      localStorage.setItem(KEY, plain ? "plain" : "rich");
    } catch {
      // The choice lasts for this page alone.
    }
  }

  /** Gives the documents shown from now on hover, go to definition, and the findings' edits. */
  useGuide(guide: Guide): void {
    this.#events.guide = guide;
  }

  get text(): string {
    return this.#surface.text;
  }

  /** Starts on a text, with a history of its own. This is not an edit. */
  open(text: string, dialect: Dialect): void {
    this.show({ text, dialect });
  }

  show(document: Document): void {
    this.#document = document;
    this.#findings = this.#snapshot = undefined;
    this.#surface.show(document);
  }

  apply(changes: Change[]): void {
    this.#surface.apply(changes);
  }

  showFindings(findings: Findings): void {
    this.#findings = findings;
    this.#surface.showFindings?.(findings);
  }

  clearUnderlines(): void {
    this.#findings = undefined;
    this.#surface.clearUnderlines?.();
  }

  showSnapshot(snapshot: Snapshot | undefined): void {
    this.#snapshot = snapshot;
    this.#surface.showSnapshot(snapshot);
  }

  goTo(line: number, column = 1): void {
    this.#surface.goTo(line, column);
  }

  showLine(line: number): void {
    this.#surface.showLine(line);
  }

  #newSurface(): Surface {
    this.#choice.checked = isPlain;
    return new (isPlain ? PlainSurface : RichSurface)(this.#parent, this.#events);
  }

  #replaceSurface(): void {
    const { text } = this;
    this.#surface.destroy?.();
    this.#surface = this.#newSurface();
    this.#surface.show(this.#document.text === text ? this.#document : { text, dialect: this.#document.dialect });
    if (this.#findings) this.showFindings(this.#findings);
    this.showSnapshot(this.#snapshot);
  }
}
