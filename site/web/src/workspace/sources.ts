// A program's files in the editor: which one is open, and the changes that the reader makes to them.

import { button, fill, part } from "../dom";
import { type Change, Editor } from "../editor/editor";
import { offsetIn, type TextEdit } from "../editor/surface";
import type { Dialect, Edit } from "../engine/report";
import { isSource, type Program, Project, type ProjectFile, type SourceFile } from "./project";
import { FileTabs } from "./tabs";

export interface SourceEvents {
  /** The open file's text has changed from `before`. */
  edited(edit: TextEdit, before: string): void;
  /** A file has been added, renamed or deleted. `isLoss` is whether text has gone that no earlier deletion set aside. */
  rearranged(isLoss: boolean): void;
  /** Another file is open. `isChosen` is whether by its tab, and not by following a result. */
  opened(isChosen: boolean): void;
  submitted(): void;
}

export class Sources {
  readonly editor: Editor;
  readonly tabs: FileTabs;
  readonly #events: SourceEvents;
  readonly #undoBar: HTMLElement | null;
  #project = new Project({ source: "", dialect: "ailang" });
  #shown: ProjectFile = this.#project.main;
  #isLoading = false;
  /** Whether a deletion has been reported as a loss, with nothing typed since. */
  #isSetAside = false;

  constructor(root: HTMLElement, events: SourceEvents) {
    this.#events = events;
    this.#undoBar = root.querySelector('[data-part="deleted"]');
    this.editor = new Editor(part(root, "editor"), part(root, "plain"), {
      changed: (edit) => this.#edited(edit),
      submitted: events.submitted,
    });
    this.tabs = new FileTabs(root, {
      choose: (file) => this.show(file, true),
      add: (name) => {
        this.#rearrange(this.#project.add(name, this.current.dialect));
        this.editor.goTo(1);
      },
      rename: (name) => {
        this.#project.rename(this.#shown, name);
        this.#rearrange(this.#shown);
      },
      remove: () => this.#remove(),
    });
  }

  get project(): Project {
    return this.#project;
  }

  get shown(): ProjectFile {
    return this.#shown;
  }

  /** The open file, unless that is a manifest. */
  get current(): SourceFile {
    return isSource(this.#shown) ? this.#shown : this.#project.main;
  }

  /** Starts on another program, which is no edit. If `isUndoable`, Undo brings back a lone file's text. */
  load(program: Program, isUndoable: boolean): void {
    const project = new Project(program);
    if (isUndoable && !project.hasSeveral && !this.#project.hasSeveral) {
      this.#isLoading = true;
      this.editor.apply([{ from: 0, to: this.editor.text.length, insert: program.source }]);
      this.#isLoading = false;
      this.setDialect(program.dialect);
      return;
    }
    this.#project = project;
    this.#isSetAside = false;
    this.#shown = project.main;
    this.editor.show(this.#shown);
    this.#undoBar?.replaceChildren();
    this.refresh();
  }

  setDialect(dialect: Dialect): void {
    this.#project.setDialect(dialect);
    this.editor.show(this.#shown);
    this.refresh();
  }

  /** Brings the tabs up to date with the files' names. */
  refresh(): void {
    this.tabs.show(this.#project, this.#shown);
  }

  show(file: ProjectFile, isChosen = false): void {
    if (file === this.#shown && !isChosen) return;
    if (file !== this.#shown) this.editor.show(file);
    this.#shown = file;
    this.refresh();
    this.#events.opened(isChosen);
  }

  /** Opens the file that a result of `from` names, or `from` itself if it names none. It fails for a library's. */
  follow(from: ProjectFile, path: string | undefined): boolean {
    const file = path ? this.#project.find(path) : from;
    if (!file || !this.#project.files.includes(file)) return false;
    this.show(file);
    return true;
  }

  apply(file: ProjectFile, changes: Change[]): void {
    this.show(file);
    this.editor.apply(changes);
  }

  /** Makes an edit that a report on `from` offers, as one step for Undo in each file. */
  applyEdit(from: ProjectFile, { changes }: Pick<Edit, "changes">): void {
    const { editor } = this;
    for (const path of new Set(changes.map((change) => change.file))) {
      const own = changes.filter((change) => change.file === path);
      if (!own[0] || !this.follow(from, path)) continue;
      const { text } = editor;
      editor.apply(
        own.map((change) => ({
          from: offsetIn(text, change.line, change.column),
          to: offsetIn(text, change.endLine, change.endColumn),
          insert: change.text,
        })),
      );
      editor.goTo(own[0].line, own[0].column);
    }
  }

  #edited(edit: TextEdit): void {
    const before = this.#shown.text;
    this.#isSetAside = false;
    // An editor has only one kind of line end, and a file keeps its own.
    this.#shown.text = before.includes("\r\n") ? this.editor.text.replaceAll("\n", "\r\n") : this.editor.text;
    if (!this.#isLoading) this.#events.edited(edit, before);
  }

  #rearrange(open: ProjectFile, isLoss = false): void {
    this.#shown = open;
    this.editor.show(open);
    this.refresh();
    this.#events.rearranged(isLoss);
  }

  #remove(): void {
    const file = this.#shown;
    const index = this.#project.files.indexOf(file);
    const isLoss = !this.#isSetAside && file.text.trim() !== "";
    this.#isSetAside ||= isLoss;
    const restore = this.#project.remove(file);
    this.#rearrange(this.#project.files[index] ?? this.#project.files[index - 1] ?? this.#project.main, isLoss);
    this.tabs.focus();
    const undo = () => {
      restore();
      this.#undoBar?.replaceChildren();
      this.#rearrange(file);
      this.tabs.focus();
    };
    if (this.#undoBar) fill(this.#undoBar, `${file.path} is deleted. `, button("link", undo, "Bring it back"));
  }
}
