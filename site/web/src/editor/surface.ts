// What the two kinds of editor have in common.

import type { Position, Snapshot } from "../engine/operations";
import type { Completion, Counterexample, Dialect, Edit, FileReport, Range } from "../engine/report";

export interface Change {
  from: number;
  to: number;
  insert: string;
}

/** A file in an editor. Each keeps its own cursor and history, for as long as it is the same object. */
export interface Document {
  readonly text: string;
  readonly dialect?: Dialect;
}

export interface TextEdit {
  /** Whether text came in whole, by a paste or a drop, and wasn't typed. */
  arrived: boolean;
  /** How many characters it deleted or replaced. */
  removed: number;
}

export interface Findings extends Pick<FileReport, "diagnostics" | "functions"> {
  /** Counterexamples to other files' functions, which fail in this one. */
  visiting: Counterexample[];
}

/** What the name at a place is. */
export interface Meaning {
  at: Range;
  code: string;
  dialect: Dialect;
  /** On a function's verdict and proof. */
  notes: Promise<string[]>;
  goToDefinition?: () => void;
}

/** Knows the program in an editor. */
export interface Guide {
  describe(at: Position): Promise<Meaning | undefined>;
  /** Tells a screen reader the same. */
  speak(meaning: Meaning | undefined): void;
  goToDefinition(at: Position): void;
  complete(at: Position): Promise<Completion[]>;
  /** Makes an edit that the findings offer. */
  apply(edit: Edit): void;
  /** Adds one of their counterexamples as a test. */
  keep(counterexample: Counterexample): void;
}

export interface EditorEvents {
  changed(edit: TextEdit): void;
  submitted(): void;
  guide?: Guide;
}

/** Something to type a program into. One that can't mark its text leaves out the optional methods. */
export interface Surface {
  readonly text: string;
  /** Turns to a document, or takes up a change of its dialect. This is not an edit. */
  show(document: Document): void;
  /** Makes changes that the reader can undo, and shows where the first is. */
  apply(changes: Change[]): void;
  /** Moves the cursor to a place in a report. */
  goTo(line: number, column: number): void;
  showLine(line: number): void;
  /** Shows a step of a run, or none. */
  showSnapshot(snapshot: Snapshot | undefined): void;
  showFindings?(findings: Findings): void;
  clearUnderlines?(): void;
  destroy?(): void;
}

/** An insertion this long was not typed, whatever event brought it: a phone's keyboard pastes as plain input. */
export const LONGEST_TYPED = 40;

export const PROGRAM_ATTRIBUTES = {
  "aria-label": "Program",
  "aria-description": "Tab leaves the editor. Control or Command with Enter verifies.",
  tabindex: "0",
};

/** How far into a line a column is. Reports count code points, and editors UTF-16 units. */
export function unitsBefore(line: string, column: number): number {
  let units = 0;
  for (let at = 1; at < column && units < line.length; at++) units += (line.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  return units;
}

/** The offset in a text of a place in a report. */
export function offsetIn(text: string, line: number, column: number): number {
  let from = 0;
  for (let at = 1; at < line; at++) {
    from = text.indexOf("\n", from) + 1;
    if (from === 0) return text.length;
  }
  const end = text.indexOf("\n", from);
  return from + unitsBefore(text.slice(from, end < 0 ? undefined : end), column);
}
