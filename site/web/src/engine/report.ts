// The engine's results.

import type { Counterexample, Dialect, FileReport, FunctionReport } from "./results";

export type * from "./results";

export const DIALECTS = ["ailang", "ingle", "calor"] as const satisfies Dialect[];

export function isDialect(value: unknown): value is Dialect {
  return DIALECTS.includes(value as Dialect);
}

/** The page verifies one file at a time. */
export interface Report {
  version: number;
  files: [FileReport];
}

export function counterexamples(f: FunctionReport): Counterexample[] {
  return f.obligations.flatMap((obligation) => obligation.counterexample ?? []);
}
