// What became of a file's tests.

import { code, element, message, plural } from "../dom";
import type { TestResult, TestRun } from "../engine/operations";
import type { Status } from "../engine/report";
import { diagnosticView, type GoTo, lineLink, row, violationRows } from "./details";
import type { RunView } from "./runs";

const MARKS: Record<TestResult["status"], Status> = {
  failed: "refuted",
  unknown: "unknown",
  tested: "tested",
  proved: "proved",
  passed: "proved",
};

function testView(goTo: GoTo, { name, line, status, cases, reason, args, violation }: TestResult): HTMLElement {
  const outcome = cases ? `held in ${plural(cases, "case")}` : status;
  const values = args?.map((arg) => `${arg.name} = ${arg.value}`).join(", ");
  return element(
    "li",
    { "data-mark": MARKS[status] },
    code(name),
    ` ${outcome} `,
    lineLink(goTo, { line }),
    (values || violation || reason) &&
      element(
        "dl",
        { class: "counterexample" },
        values && row("With", code(values)),
        violation ? violationRows(goTo, violation, true) : reason && row("Because", message(reason)),
      ),
  );
}

export function testRunView(goTo: GoTo, { diagnostics, tests }: TestRun): RunView {
  const errors = diagnostics.filter((d) => d.severity === "error");
  const having = (status: string) => tests.filter((test) => test.status === status).length;
  const trouble = (["failed", "unknown"] as const).find(having);
  const outcome = trouble ? `${having(trouble)} ${trouble}` : tests.length > 0 ? `${tests.length} passed` : "none";
  const mark = trouble ? MARKS[trouble] : tests.length > 0 && errors.length === 0 ? "proved" : "unknown";
  const node = element(
    "div",
    { class: "run", "data-mark": mark },
    element(
      "div",
      { class: "verdict-head" },
      element("span", { class: "run-title" }, "Tests"),
      " ",
      element("span", { class: "badge" }, outcome.toUpperCase()),
    ),
    element("p", { class: "aside stale-only" }),
    errors.map((error) => diagnosticView(goTo, error)),
    tests.length + errors.length === 0 &&
      element("p", { class: "reason" }, "This file has no tests. Any counterexample can be kept as one."),
    element(
      "ul",
      { class: "tests" },
      tests.map((test) => testView(goTo, test)),
    ),
  );
  return { node, spoken: `Tests: ${outcome}.` };
}
