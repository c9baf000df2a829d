// A grading as the reader sees and hears it.

import { element, message, plural } from "../dom";
import type { GradeCheck, Grading } from "../engine/operations";
import { lineLink } from "../workspace/details";

const WORDS = { passed: "Passed", failed: "Failed", unproved: "Not proved", skipped: "Not checked" };
const MARKS = { passed: "proved", failed: "refuted", unproved: "tested", skipped: "none" };

export function checkView(check: GradeCheck, goTo: (line: number) => void): HTMLElement {
  const { id, status, line } = check;
  return element(
    "li",
    { "data-check": id, "data-outcome": status, "data-mark": MARKS[status] },
    element("span", { class: "unseen" }, `${WORDS[status]}: `),
    message(check.title),
    check.message &&
      element("p", {}, message(check.message), " ", status !== "passed" && !!line && lineLink(goTo, { line })),
  );
}

/** An answer is "unproved" if it lacks a proof, and nothing shows it to be wrong. */
export function resultOf({ passed, error, checks }: Grading): "passed" | "failed" | "unproved" {
  if (passed) return "passed";
  return error || checks.some(({ status }) => status === "failed") ? "failed" : "unproved";
}

/** The outcome in a line, and at more length for a screen reader. */
export function outcomeOf(grading: Grading): [string, string] {
  const { error, checks } = grading;
  const failed = checks.filter(({ status }) => status === "failed");
  const summaries = {
    passed: "Solved. Every check passed.",
    failed: `Not yet: ${plural(failed.length, "check")} failed.`,
    unproved: "Not proved yet. Nothing shows this answer to be wrong.",
  };
  const summary = error ? `This answer could not be graded: ${error}.` : summaries[resultOf(grading)];
  const open = checks.filter(({ status }) => status === "failed" || status === "unproved");
  const details = open.map((check) => `${check.title}. ${check.message}`);
  return [summary, [summary, ...details].join(" ").replaceAll("`", "")];
}
