// The verdicts on a whole program: one panel for a lone file, and else a section for each.

import { element, find } from "../dom";
import { Panel } from "./panel";
import type { Project, SourceFile } from "./project";
import type { PanelContext } from "./verdicts";

/** With more files than this, their sections start folded. */
const MOST_OPEN = 6;

export class Panels {
  readonly #node: HTMLElement;
  readonly #contextOf: (file: SourceFile) => PanelContext;
  readonly #entries = new Map<SourceFile, { panel: Panel; section?: HTMLDetailsElement }>();

  constructor(node: HTMLElement, contextOf: (file: SourceFile) => PanelContext) {
    this.#node = node;
    this.#contextOf = contextOf;
  }

  clear(): void {
    this.#entries.clear();
    this.#node.replaceChildren();
  }

  /** Gives each source file a panel, with that of `first` at the top. */
  arrange({ sources, hasSeveral }: Project, first: SourceFile): void {
    const hadSeveral = [...this.#entries.values()].some(({ section }) => section);
    if (hadSeveral !== hasSeveral) this.clear();
    const kept = new Set(sources);
    for (const file of this.#entries.keys()) if (!kept.has(file)) this.#entries.delete(file);
    if (!hasSeveral) {
      if (!this.#entries.has(first)) this.#entries.set(first, { panel: new Panel(this.#node, this.#contextOf(first)) });
      return;
    }
    const sections = [...new Set([first, ...sources])].map((file) => {
      const section = this.#entries.get(file)?.section ?? this.#addSection(file, sources.length <= MOST_OPEN);
      section.dataset.file = find(section, ".file-name").textContent = file.path;
      section.open ||= file === first;
      return section;
    });
    this.#node.replaceChildren(...sections);
  }

  of(file: SourceFile): Panel | undefined {
    return this.#entries.get(file)?.panel;
  }

  /** Heads a file's section with what has been found in it. */
  summarize(file: SourceFile, mark: string | undefined, summary: string): void {
    const head = this.#entries.get(file)?.section?.querySelector("summary");
    if (!head) return;
    head.removeAttribute("data-stale");
    find(head, ".mark").dataset.mark = mark ?? "";
    find(head, ".aside").textContent = summary;
  }

  outdate(): void {
    for (const { panel, section } of this.#entries.values()) {
      panel.outdate();
      section?.querySelector("summary")?.setAttribute("data-stale", "");
    }
  }

  abandon(): void {
    for (const { panel } of this.#entries.values()) panel.abandon();
  }

  #addSection(file: SourceFile, isOpen: boolean): HTMLDetailsElement {
    const body = element("div");
    const head = element(
      "summary",
      {},
      element("span", { class: "file-name" }),
      " ",
      element("span", { class: "aside" }, "not checked yet"),
      element("span", { class: "mark", "data-mark": "" }),
    );
    const section = element("details", { class: "file-verdicts" }, head, body);
    section.open = isOpen;
    this.#entries.set(file, { panel: new Panel(body, this.#contextOf(file)), section });
    return section;
  }
}
