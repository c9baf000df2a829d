// The row of a program's files, with the playground's buttons to add, rename and delete one.

import { describeError, element, find, onAction, part } from "../dom";
import { withoutExtension } from "../files";
import type { Project, ProjectFile } from "./project";

export interface TabEvents {
  choose(file: ProjectFile): void;
  /** This and `rename` throw the reason why a name won't do. */
  add(name: string): void;
  rename(name: string): void;
  remove(): void;
}

export class FileTabs {
  readonly #root: HTMLElement;
  readonly #list: HTMLElement;
  readonly #events: TabEvents;
  /** Only the playground has this. */
  readonly #naming: HTMLElement | null;
  readonly #tabs = new Map<ProjectFile, HTMLElement>();
  #shown: ProjectFile | undefined;
  #useName = (_name: string) => {};

  constructor(root: HTMLElement, events: TabEvents) {
    this.#root = root;
    this.#events = events;
    this.#list = part(root, "tabs");
    this.#list.addEventListener("keydown", (event) => this.#onKey(event));
    this.#naming = root.querySelector('[data-part="naming"]');
    this.#naming?.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#cancelNaming();
      if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault(); // or the editor, which gets the focus, would take it for a new line
      this.#submitName();
    });
    onAction(root, "new-file", () => this.#askName("Name of the new file", "", events.add));
    onAction(root, "rename-file", () => this.#askNewName());
    onAction(root, "delete-file", events.remove);
    onAction(root, "use-name", () => this.#submitName());
    onAction(root, "cancel-name", () => this.#cancelNaming());
  }

  show(project: Project, shown: ProjectFile): void {
    const { files } = project;
    const listed = [...this.#tabs.keys()];
    if (files.length !== listed.length || files.some((file, i) => file !== listed[i])) {
      this.#tabs.clear();
      for (const file of files) this.#tabs.set(file, this.#tab(file));
      this.#list.replaceChildren(...this.#tabs.values());
    }
    for (const [file, tab] of this.#tabs) {
      find(tab, ".tab-name").textContent = file.path;
      tab.setAttribute("aria-selected", String(file === shown));
      tab.tabIndex = file === shown ? 0 : -1;
    }
    const isVisible = project.hasSeveral || this.#naming !== null;
    part(this.#root, "file-bar").hidden = !isVisible;
    const editor = part(this.#root, "editor");
    editor.role = isVisible ? "tabpanel" : null;
    editor.ariaLabel = isVisible ? "The open file" : null;
    this.#root.querySelector('[data-action="delete-file"]')?.toggleAttribute("hidden", !project.canLose(shown));
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (this.#naming) this.#naming.hidden = true;
    this.#scrollToShown();
  }

  /** Marks a file's tab with the worst news of it. */
  mark(file: ProjectFile, mark: string | undefined, summary: string): void {
    const tab = this.#tabs.get(file);
    if (!tab) return;
    const sign = find(tab, ".mark");
    sign.hidden = !mark || this.#tabs.size === 1;
    sign.dataset.mark = mark;
    tab.title = summary;
    tab.removeAttribute("data-stale");
  }

  outdate(): void {
    for (const tab of this.#tabs.values()) tab.setAttribute("data-stale", "");
  }

  focus(): void {
    if (this.#shown) this.#tabs.get(this.#shown)?.focus();
  }

  #tab(file: ProjectFile): HTMLElement {
    const sign = element("span", { class: "mark", hidden: "" });
    const tab = element("button", { type: "button", role: "tab" }, sign, element("span", { class: "tab-name" }));
    tab.addEventListener("click", () => this.#events.choose(file));
    tab.addEventListener("dblclick", () => this.#askNewName());
    return tab;
  }

  /** scrollIntoView would move the page as well. */
  #scrollToShown(): void {
    const tab = this.#shown && this.#tabs.get(this.#shown);
    if (!tab || this.#tabs.size === 1) return;
    const list = this.#list;
    const hiddenRight = tab.offsetLeft + tab.offsetWidth - list.clientWidth;
    list.scrollLeft = Math.min(Math.max(list.scrollLeft, hiddenRight), tab.offsetLeft);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.#shown) return;
    if (event.key === "F2") this.#askNewName();
    const files = [...this.#tabs.keys()];
    const at = files.indexOf(this.#shown);
    const targets: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % files.length,
      Home: 0,
      End: -1,
    };
    const file = files.at(targets[event.key] ?? files.length);
    if (!file) return;
    event.preventDefault();
    this.#events.choose(file);
    this.focus();
  }

  #askNewName(): void {
    this.#askName("New name", this.#shown?.path ?? "", (name) => {
      this.#events.rename(name);
      this.focus();
    });
  }

  #askName(question: string, present: string, use: (name: string) => void): void {
    if (!this.#naming) return;
    const field = find<HTMLInputElement>(this.#naming, "input");
    this.#useName = use;
    this.#naming.hidden = false;
    find(this.#naming, "label span").textContent = question;
    this.#refuseName("");
    field.value = present;
    field.focus();
    field.setSelectionRange(present.lastIndexOf("/") + 1, withoutExtension(present).length);
  }

  #submitName(): void {
    if (!this.#naming) return;
    const field = find<HTMLInputElement>(this.#naming, "input");
    try {
      this.#useName(field.value);
      this.#naming.hidden = true;
    } catch (error) {
      this.#refuseName(describeError(error));
      field.focus();
    }
  }

  #refuseName(reason: string): void {
    if (!this.#naming) return;
    find(this.#naming, "input").setAttribute("aria-invalid", String(reason !== ""));
    find(this.#naming, ".problem").textContent = reason;
  }

  #cancelNaming(): void {
    if (this.#naming) this.#naming.hidden = true;
    this.focus();
  }
}
