import type { Dialect } from "../engine/report";
import type { Permalink } from "../permalink";

/** An example, as package examples writes it. */
export interface Example {
  file: string;
  title: string;
  summary: string;
  action?: "run" | "replay";
  /** False if the reader has to write the invariants and lemmas. */
  search?: boolean;
  /** A call to open the stepper on, and which of its steps, counted from 1. */
  step?: string;
  at?: number;
  traps?: Trap[];
  dialect: Dialect;
  source: string;
  /** Of `source`, if there are `modules`. */
  path?: string;
  modules?: Record<string, string>;
}

export interface Trap {
  name: string;
  title: string;
  note: string;
  edits: { find: string; replace: string }[];
}

/** An example's program, with one of its traps switched in if that is named. */
export function linkOf(example: Example, trapName?: string): Permalink {
  const { file, dialect, action, path, modules, search, traps } = example;
  const edits = trapName ? traps?.find(({ name }) => name === trapName)?.edits : [];
  if (!edits) throw new Error(`${file} has no trap called “${trapName}”.`);
  const source = edits.reduce((text, { find, replace }) => text.replace(find, () => replace), example.source);
  return { source, dialect, action, path, modules, search };
}
