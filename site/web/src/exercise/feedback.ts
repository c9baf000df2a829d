// A grading as the reader sees and hears it.

import { element, message, plural } from "../dom";
import type { GradeCheck, Grading } from "../engine/operations";
import { lineLink } from "../workspace/details";

const WORDS = { passed: "Passed", failed: "Failed", skipped: "Not checked" };
const MARKS = { passed: "proved", failed: "refuted", skipped: "none" };

export function checkView(check: GradeCheck, goTo: (line: number) => void): HTMLElement {
  const { id, status, line } = check;
  return element(
    "li",
    { "data-check": id, "data-outcome": status, "data-mark": MARKS[status] },
    element("span", { class: "unseen" }, `${WORDS[status]}: `),
    message(check.title),
    check.message &&
      element("p", {}, message(check.message), " ", status === "failed" && !!line && lineLink(goTo, { line })),
  );
}

/** The outcome in a line, and at more length for a screen reader. */
export function outcomeOf({ passed, error, checks }: Grading): [string, string] {
  const failed = checks.filter((check) => check.status === "failed");
  let summary = passed ? "Solved. Every check passed." : `Not yet: ${plural(failed.length, "check")} failed.`;
  if (error) summary = `This answer could not be graded: ${error}.`;
  const details = failed.map((check) => `${check.title}. ${check.message}`);
  return [summary, [summary, ...details].join(" ").replaceAll("`", "")];
}
