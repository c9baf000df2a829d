// How results are put into words.

import { plural } from "../dom";
import {
  counterexamples,
  type Dialect,
  type FileReport,
  type FunctionReport,
  type RecordedEvent,
  type Status,
} from "./report";

export const DIALECT_NAMES: Record<Dialect, string> = { ailang: "AILANG", ingle: "Ingle", calor: "Calor" };

export function verdictLabel(f: FunctionReport): string {
  switch (f.status) {
    case "refuted":
      return "COUNTEREXAMPLE";
    case "uncontracted":
      return "no contract";
    case "tested":
      return `TESTED (${plural(f.cases ?? 0, "case")})`;
    case "proved":
      return f.warnings.some(({ kind }) => kind === "termination" || kind === "noreturn")
        ? "PROVED if it returns"
        : "PROVED";
    default:
      return f.status.toUpperCase();
  }
}

/** What an event's value came from, such as `clock`, `env("HOME")` or `httpGet`. */
export function sourceOf({ kind, subject }: RecordedEvent): string {
  if (!subject) return kind;
  return kind === "any" || kind === "ffi" ? subject : `${kind}(${JSON.stringify(subject)})`;
}

type Findings = Pick<FileReport, "diagnostics" | "functions">;

/** The sign for the worst news in a report, if it has any. */
export function worstMark({ diagnostics, functions }: Findings): Status | "error" | undefined {
  if (diagnostics.some((d) => d.severity === "error")) return "error";
  if (functions.some((f) => f.tests?.some((test) => !test.passed))) return "refuted";
  const worstFirst = ["refuted", "vacuous", "unknown", "tested", "proved"] as const;
  return worstFirst.find((status) => functions.some((f) => f.status === status));
}

/** A whole report in a line, the worst news first. */
export function summarize({ diagnostics, functions }: Findings): string {
  const having = (status: Status) => functions.filter((f) => f.status === status).length;
  const counted = (count: number, noun: string) => count > 0 && plural(count, noun);
  const loudWarnings = functions.flatMap((f) => f.warnings).filter((warning) => warning.kind !== "overflow");
  const parts = [
    counted(diagnostics.filter((d) => d.severity === "error").length, "error"),
    counted(functions.flatMap(counterexamples).length, "counterexample"),
    ...(["vacuous", "unknown", "tested", "proved"] as const).map((s) => having(s) > 0 && `${having(s)} ${s}`),
    counted(functions.flatMap((f) => f.tests ?? []).filter((test) => !test.passed).length, "failed test"),
    counted(loudWarnings.length + diagnostics.filter((d) => d.severity === "warning").length, "warning"),
  ];
  return parts.filter(Boolean).join(", ") || "No contracts to check";
}
