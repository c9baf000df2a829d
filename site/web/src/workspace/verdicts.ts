// A function's card in the panel of verdicts.

import { button, type Child, code, describeError, element, fill, message, plural } from "../dom";
import type { Heading } from "../engine/operations";
import type { Counterexample, Explanation, FunctionReport, Obligation, Test, Warning } from "../engine/report";
import { verdictLabel } from "../engine/wording";
import { aside, eventList, type GoTo, lineLink, row, stepButton, violationRows } from "./details";

/** What the panel needs from its workspace. */
export interface PanelContext {
  goTo: GoTo;
  run(call: string, tape?: string): void;
  stepThrough(call: string, tape?: string): void;
  /** Verifies one function again, this time with its proofs. */
  explain(name: string): Promise<FunctionReport | undefined>;
  /** What each open "Why?" shows, by function. It outlives a report, so that typing doesn't close or empty them. */
  explained: Map<string, HTMLElement>;
}

/** The card of a function that has had no verdict yet. */
export function waitingView(goTo: GoTo, { name, line }: Heading): HTMLElement {
  const head = element(
    "div",
    { class: "verdict-head" },
    button("verdict-name", () => goTo(line), name),
  );
  return element("div", { class: "verdict", "data-function": name, "data-stale": "" }, head);
}

export function functionView(context: PanelContext, f: FunctionReport): HTMLElement {
  const { goTo } = context;
  return element(
    "div",
    { class: "verdict", "data-function": f.name, "data-status": f.status },
    element(
      "div",
      { class: "verdict-head" },
      button("verdict-name", () => goTo(f.line), f.name),
      " ",
      element("span", { class: "badge" }, verdictLabel(f)),
    ),
    f.reason && element("p", { class: "reason" }, message(f.reason)),
    f.assumes && element("p", { class: "reason" }, message(`Assuming that ${f.assumes}.`)),
    f.obligations.map((o) => o.counterexample && counterexampleView(context, o.counterexample, o.suggestion)),
    f.warnings.map((warning) => warningView(goTo, warning)),
    f.invariants?.map((invariant) =>
      element(
        "p",
        { class: "reason" },
        "Inferred invariant ",
        code(invariant.condition),
        " ",
        lineLink(goTo, invariant),
      ),
    ),
    f.invariants?.some((invariant) => invariant.condition.includes("′")) &&
      element("p", { class: "reason" }, "A mark (′) tells apart different values that have the same name."),
    f.tests && testsView(goTo, f.tests),
    (f.status === "vacuous" || f.obligations.some((o) => o.status === "proved")) && whyView(context, f),
  );
}

function counterexampleView(context: PanelContext, c: Counterexample, suggestion?: string): HTMLElement {
  const step = () => context.stepThrough(c.call, c.tape);
  const call = element("code", { class: "call", title: "Step through this call" }, c.call);
  // A shortcut for the button beside it, which leaves the text free to be selected.
  call.addEventListener("click", () => getSelection()?.isCollapsed !== false && step());
  const actions = element(
    "span",
    { class: "actions" },
    stepButton(step),
    button("link", () => context.run(c.call, c.tape), "run it"),
  );
  return element(
    "dl",
    { class: "counterexample" },
    row("Call", call, " ", actions),
    c.events && row("Reading", eventList(context.goTo, c.events)),
    c.result && row("Returns", code(c.result)),
    violationRows(context.goTo, c.violation, true),
    suggestion && row("Hint", "It holds if you require ", code(suggestion)),
  );
}

function warningView(goTo: GoTo, w: Warning): HTMLElement {
  const evidence = w.witness ? ["Seen with ", code(w.witness), "."] : "Not seen in a run, but not ruled out.";
  const body = [
    message(w.message),
    " ",
    lineLink(goTo, w),
    " ",
    aside(
      (w.witness || w.kind !== "noreturn") && evidence,
      w.suggestion && [" Requiring ", code(w.suggestion), " would rule it out."],
    ),
  ];
  const attributes = { class: "warning", "data-kind": w.kind };
  // Nearly all arithmetic can overflow on large enough inputs, so that warning is folded away.
  if (w.kind === "overflow") {
    const summary = element("summary", {}, w.witness ? "Can overflow" : "May overflow");
    return element("details", attributes, summary, element("p", {}, body));
  }
  return element("p", attributes, element("b", {}, w.kind === "noreturn" ? "No return" : w.kind), " ", body);
}

function testsView(goTo: GoTo, tests: Test[]): HTMLElement {
  const outcome = (test: Test): Child =>
    test.passed
      ? "passed"
      : ["failed: ", test.expected && ["expected ", code(test.expected), ", "], "got ", code(test.got ?? "")];
  return element(
    "ul",
    { class: "tests", "aria-label": "Test rows" },
    tests.map((test) =>
      element(
        "li",
        { "data-mark": test.passed ? "proved" : "refuted" },
        code(test.row),
        " ",
        outcome(test),
        " ",
        lineLink(goTo, test),
      ),
    ),
  );
}

/** Proofs are asked for only when the reader opens one, since most never are. */
function whyView(context: PanelContext, f: FunctionReport): HTMLElement {
  const title = f.status === "refuted" ? "What still holds?" : "Why?";
  const older = context.explained.get(f.name);
  const body = older
    ? element("div", { "data-stale": "" }, [...older.childNodes])
    : element("div", {}, aside("Fetching the proof…"));
  if (older) context.explained.set(f.name, body);
  const details = element("details", { class: "why" }, element("summary", {}, title), body);
  details.open = older !== undefined;
  let fetched = false;
  details.addEventListener("toggle", async () => {
    if (details.open) context.explained.set(f.name, body);
    else context.explained.delete(f.name);
    if (!details.open || fetched) return;
    const isOutdated = () => details.closest("[data-stale]") !== null;
    if (isOutdated()) {
      if (!older) fill(body, aside("No proof to show: the text has changed."));
      return;
    }
    try {
      const { why, obligations } = (await context.explain(f.name)) ?? f;
      const shown = obligations.filter((o) => o.status !== "proved" || o.why);
      const routine = obligations.length - shown.length;
      fill(
        body,
        why && proofView(why),
        shown.map((o) => obligationView(context.goTo, o)),
        routine > 0 && aside(`Proved at once: ${plural(routine, "routine check")} (calls, divisors, indexes)`),
      );
      body.removeAttribute("data-stale");
      fetched = true;
    } catch (error) {
      if (!isOutdated()) fill(body, aside(`No proof to show: ${describeError(error)}.`));
    }
  });
  return details;
}

function obligationView(goTo: GoTo, o: Obligation): HTMLElement {
  const kind = o.callee ? `${o.kind} (${o.callee})` : o.kind;
  return element(
    "div",
    { class: "obligation" },
    element("p", { "data-mark": o.status }, `${kind} `, code(o.condition), ` is ${o.status} `, lineLink(goTo, o)),
    o.reason && element("p", { class: "aside" }, message(o.reason)),
    o.why && proofView(o.why),
  );
}

function proofView({ assumptions, steps, omitted }: Explanation): HTMLElement {
  const line = (depth: number, ...children: Child[]) => {
    const item = element("li", {}, children);
    item.style.setProperty("--depth", String(Math.min(depth, 8)));
    return item;
  };
  return element(
    "ol",
    { class: "proof" },
    assumptions.map((assumption) => line(0, aside("given "), message(assumption))),
    steps.map((step) => line(step.depth, message(step.text))),
    omitted ? line(0, aside(`${plural(omitted, "step")} left out`)) : undefined,
  );
}
