import type { Dialect } from "../engine/report";

/** An example, as package examples writes it. */
export interface Example {
  file: string;
  title: string;
  summary: string;
  action?: "run" | "replay";
  traps?: Trap[];
  dialect: Dialect;
  source: string;
}

export interface Trap {
  title: string;
  note: string;
  edits: { find: string; replace: string }[];
}
