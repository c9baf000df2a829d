// A function's card in the panel of verdicts.

import { button, type Child, code, element, message } from "../dom";
import type { Heading } from "../engine/operations";
import type { Argument, Counterexample, Edit, FunctionReport, Obligation, Test, Warning } from "../engine/report";
import { sourceOf, verdictLabel } from "../engine/wording";
import { aside, eventList, type GoTo, lineLink, row, stepButton, violationRows } from "./details";
import { type ProofContext, whyView } from "./proof";

/** What the panel needs from its workspace. */
export interface PanelContext extends ProofContext {
  run(call: string, tape?: string): void;
  stepThrough(call: string, tape?: string): void;
  /** Makes an edit that the report offers. */
  apply(edit: Pick<Edit, "changes">): void;
  keep(counterexample: Counterexample): void;
  /** Checks again with larger budgets. */
  tryHarder(): void;
  /** Whether the reader is to write the invariants and lemmas. */
  isSearchOff(): boolean;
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
    f.status === "tested" &&
      element("p", { class: "reason fresh-only" }, button("link", context.tryHarder, "Try harder")),
    f.assumes && element("p", { class: "reason" }, message(`Assuming that ${f.assumes}.`)),
    f.obligations.map((o) =>
      o.counterexample ? counterexampleView(context, o, o.counterexample) : nextStepView(context, o),
    ),
    f.runs?.unreached?.map((branch) =>
      element(
        "p",
        { class: "reason" },
        "No test made ",
        code(branch.condition),
        ` ${branch.when} `,
        lineLink(goTo, branch),
      ),
    ),
    f.warnings.map((warning) => warningView(context, warning)),
    // With the search off, these are only the ranges of counters.
    (context.isSearchOff() ? [] : f.invariants)?.map((invariant) =>
      element(
        "p",
        { class: "reason" },
        "Inferred invariant ",
        code(invariant.condition),
        " ",
        lineLink(goTo, invariant),
      ),
    ),
    f.tests && testsView(goTo, f.tests),
    (f.status === "vacuous" || f.obligations.some((o) => o.status === "proved")) && whyView(context, f),
  );
}

function counterexampleView(context: PanelContext, o: Obligation, c: Counterexample): HTMLElement {
  const step = () => context.stepThrough(c.call, c.tape);
  const call = element("code", { class: "call", title: "Step through this call" }, c.call);
  // A shortcut for the button beside it, which leaves the text free to be selected.
  call.addEventListener("click", () => getSelection()?.isCollapsed !== false && step());
  const actions = element(
    "span",
    { class: "actions" },
    stepButton(step),
    button("link", () => context.run(c.call, c.tape), "run it"),
    button("link fresh-only", () => context.keep(c), "keep as a test"),
  );
  return element(
    "dl",
    { class: "counterexample" },
    row("Call", call, " ", actions),
    c.events && row("Reading", eventList(context.goTo, c.events)),
    c.wrapped && row("Valid since", code(c.wrapped), " wraps around in the requires"),
    c.skipped && row("Skipping", code(c.skipped.join(", "))),
    c.result && row("Returns", code(c.result)),
    valuesRow("Leaves", c.changed),
    violationRows(context.goTo, c.violation, true),
    valuesRow("For", c.witnesses),
    c.when && row("When", c.when),
    valuesRow("Locals", c.locals),
    (o.suggestion || o.edits) &&
      row(
        "Hint",
        o.suggestion && [
          "If the code is right, rule this input out",
          o.edits ? ":" : [" by requiring ", code(o.suggestion)],
        ],
        o.edits && editButtons(context, o.edits),
      ),
  );
}

function valuesRow(label: string, values: Argument[] | undefined): Child {
  return values && row(label, code(values.map(({ name, value }) => `${name} = ${value}`).join(", ")));
}

/** What would finish a proof that stopped. Where finding that is the reader's task, it is folded away. */
function nextStepView(context: PanelContext, o: Obligation): Child {
  const step = o.edits && element("div", { class: "next-step" }, editButtons(context, o.edits));
  if (!step || !context.isSearchOff()) return step;
  return element("details", { class: "fresh-only" }, element("summary", {}, "What the search would add"), step);
}

/** An edit has its place only in the text that was checked, so those of a stale card do nothing, and are hidden. */
function editButtons(context: PanelContext, edits: Edit[]): HTMLElement {
  const offer = (edit: Edit) => {
    const apply = () => made.closest("[data-stale]") === null && context.apply(edit);
    const made = button("small edit", apply, message(edit.title));
    made.title = edit.code;
    return made;
  };
  return element("span", { class: "edits" }, edits.map(offer));
}

/** A witness that read from outside was given values of the prover's choosing, and not the reader's input and files. */
function witnessView(context: PanelContext, call: string, { events, tape }: Warning): Child {
  const read = (events ?? [])
    .slice(0, 3)
    .map((event, i) => [i > 0 && ", ", code(sourceOf(event)), " gives ", code(event.value)]);
  return [
    "Seen with ",
    code(call),
    read.length > 0 && [", in a run where ", read, (events?.length ?? 0) > read.length && ", and so on"],
    read.length > 0 ? ". Checks try every answer from outside, and not only your input and files. " : ". ",
    button("link", () => context.run(call, tape), "run it"),
  ];
}

function warningView(context: PanelContext, w: Warning): HTMLElement {
  const { goTo } = context;
  const evidence = w.witness ? witnessView(context, w.witness, w) : "Not seen in a run, but not ruled out.";
  const body = [
    message(w.message),
    " ",
    lineLink(goTo, w),
    " ",
    aside(
      (w.witness || w.kind !== "noreturn") && evidence,
      w.suggestion && [" Requiring ", code(w.suggestion), " would rule it out."],
    ),
    w.edits && editButtons(context, w.edits),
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
