// The table of files that a run can read. They exist only in the page.

import { button, element, find, onAction, part } from "../dom";
import { plainPath } from "../files";

const AS_TYPED = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

export class FileTable {
  readonly #list: HTMLElement;
  readonly #add: HTMLElement;
  readonly #changed: () => void;

  /** Typing is not reported: its input events bubble up from the table. */
  constructor(root: HTMLElement, changed: () => void) {
    this.#list = part(root, "files");
    this.#add = find(root, '[data-action="add-file"]');
    this.#changed = changed;
    onAction(root, "add-file", () => {
      const row = this.#row("", "");
      this.#list.append(row);
      find(row, "input").focus();
    });
  }

  /** The files that have a path, if there are any. Of two with the same path, the first counts. */
  get(): Record<string, string> | undefined {
    const seen = new Set([""]);
    const entries = this.rows().filter(([path]) => seen.size < seen.add(plainPath(path)).size);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  set(rows: [path: string, text: string][]): void {
    this.#list.replaceChildren(...rows.map(([path, text]) => this.#row(path, text)));
  }

  /** What is wrong with the table, if anything. */
  problem(): string | undefined {
    const entries = this.rows();
    const seen = new Set<string>();
    const [repeated] = entries.find(([path]) => path !== "" && seen.size === seen.add(plainPath(path)).size) ?? [];
    if (repeated) return `Two files are called ${repeated}. Only the first is read.`;
    return entries.some(([path, text]) => !path && text) ? "A file needs a path before it can be read." : undefined;
  }

  rows(): [string, string][] {
    return Array.from(this.#list.children, (row) => [
      find<HTMLInputElement>(row, "input").value.trim(),
      find<HTMLTextAreaElement>(row, "textarea").value,
    ]);
  }

  #row(path: string, text: string): HTMLElement {
    const remove = button("quiet", () => this.#remove(row), "×");
    remove.setAttribute("aria-label", "Remove the file");
    const row = element(
      "div",
      { class: "file" },
      element("input", { ...AS_TYPED, value: path, "aria-label": "File path", placeholder: "notes.txt" }),
      element("textarea", { ...AS_TYPED, rows: "1", "aria-label": "File contents", placeholder: "its text" }, text),
      remove,
    );
    return row;
  }

  #remove(row: HTMLElement): void {
    row.remove();
    this.#add.focus();
    this.#changed();
  }
}
