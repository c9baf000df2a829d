// What the wasm can do. A new operation needs an entry here, and a case in wasm/playground/operations.go.

import type { Picture, View } from "../elimination/picture";
import type {
  Argument,
  Completion,
  Diagnostic,
  Dialect,
  Edit,
  FileReport,
  FunctionReport,
  Heading,
  Navigation,
  ReplayResult,
  Report,
  RunResult,
  StrengthReport,
  TraceWindow,
  Violation,
} from "./report";

/** Each operation's result, and under `own` any fields that it takes beyond those of a Request. */
export interface Operations {
  verify: { result: Report };
  /** For several of the modules at once. It has no use for `source`. */
  verifyFiles: { own: { paths: string[] }; result: { files: FileReport[] } };
  run: { result: RunResult };
  replay: { result: ReplayResult };
  detect: { result: Dialect | null };
  navigate: { own: Position; result: Navigation };
  complete: { own: Position; result: Completion[] };
  test: { result: TestRun };
  keep: { result: { edit?: Edit; error?: string } };
  trace: { own: { session: number; from: number; count: number }; result: TraceWindow };
  grade: { own: { exercise: string }; result: Grading };
  strength: { own: { session: number; count: number }; result: { files: [StrengthReport] } };
  elimination: { own: View; result: Picture };
}

/** The manual's page on tests describes each field. */
export interface TestRun {
  diagnostics: Diagnostic[];
  tests: TestResult[];
}

export interface TestResult {
  name: string;
  line: number;
  status: "passed" | "proved" | "tested" | "failed" | "unknown";
  cases?: number;
  reason?: string;
  args?: Argument[];
  violation?: Violation;
}

/** A place in the source, counted as in a Range. */
export interface Position {
  line: number;
  column: number;
}

export type Operation = keyof Operations;

export type { Comparison, Heading, Note, Snapshot, StackCall, StudiedFunction, Survivor } from "./report";
export type { StrengthReport, TraceWindow };

/** How far a verification has got: `functions` has the verdicts on some of those that are `planned`. */
export interface Progress {
  diagnostics: Diagnostic[];
  planned: Heading[];
  /** The functions on which something slow is being tried. */
  doing?: Heading[];
  functions: FunctionReport[];
}

let sessions = 0;

/** A number for the calls that carry on one piece of work, and so must all have the same request. */
export function newSession(): number {
  return ++sessions;
}

/** What the page reads of an exercise. The grader is given all of the Go type grade.Exercise, as JSON. */
export interface Task {
  kind: "fix" | "contract" | "input" | "prove";
  dialect: Dialect;
  program?: string;
  starter: string;
  solution: string;
}

export interface Grading {
  passed: boolean;
  error?: string;
  checks: GradeCheck[];
}

export interface GradeCheck {
  id: string;
  title: string;
  status: "passed" | "failed" | "unproved" | "skipped";
  message?: string;
  line?: number;
}
