// One step of a run, in words: what happened, the variables and the calls under way.

import { button, type Child, code, element, message, plural } from "../dom";
import { chipsByLine, chipsView, isFailure } from "../editor/notes";
import type { Comparison, Note, Snapshot, StackCall, TraceWindow } from "../engine/operations";
import type { Argument } from "../engine/report";
import { aside, type GoTo, lineLink, row } from "./details";

function sentence({ kind, code: text, value }: Note): Child {
  switch (kind) {
    case "call":
      return ["Calls ", code(text)];
    case "return":
      return [code(text), " returns", value && [" ", code(value)]];
    case "assign":
      return ["Sets ", code(text), " to ", code(value)];
    case "branch":
      return ["Branches: ", code(text), " is ", element("b", {}, value)];
    case "guard":
      return ["The guard of ", code(text), " is ", element("b", {}, value)];
    case "arm":
      return ["Takes the arm ", code(text), text !== value && [", which gives ", code(value)]];
    case "turn":
      return "The loop starts a turn";
    case "effect":
      return value ? [code(text), " gives ", code(value)] : ["Does ", code(text)];
    case "stop":
      return ["The run stops", text && [" at ", code(text)]];
    default:
      return [code(`${kind} ${text}`), value === "true" ? " holds" : [" is ", element("b", {}, "false")]];
  }
}

/** An expression with its value under it. */
function sideView({ name, value }: Argument): HTMLElement {
  return element(
    "span",
    { class: "side" },
    name && name !== value && [code(name), element("span", { class: "unseen" }, " is ")],
    element("code", { class: "value" }, value),
    " ",
  );
}

function comparisonView({ sides, operator, holds }: Comparison): HTMLElement {
  const [left, right] = sides.map(sideView);
  return element("div", { class: "comparison" }, left, code(operator), " ", right, aside(`is ${holds}`));
}

/** What happened at a step. `ending` is given for the run's last. */
export function stepView(goTo: GoTo, snapshot: Snapshot, ending?: TraceWindow): HTMLElement {
  const { step, comparisons, operands, witnesses } = snapshot;
  const reason = ending?.stopMessage;
  return element(
    "div",
    { class: "step", "data-kind": step.kind, ...(isFailure(step) && { "data-mark": "refuted" }) },
    element("p", {}, sentence(step), " ", lineLink(goTo, step)),
    witnesses && element("p", {}, "For ", code(witnesses.map(({ name, value }) => `${name} = ${value}`).join(", "))),
    comparisons.map(comparisonView),
    operands.length > 0 && element("div", { class: "comparison" }, operands.map(sideView)),
    ending && element("p", { class: "aside" }, reason ? message(reason) : "The run ends here."),
    ending?.stopKind === "limit" &&
      reason?.includes("steps") &&
      element("p", { class: "aside" }, "Watching a run uses up steps, so it may get further with Run."),
  );
}

function callView(goTo: GoTo, call: StackCall, seek: (step: number) => void): Child {
  const { start, end, omitted } = call;
  return [
    element(
      "li",
      {},
      code(call.call),
      " ",
      lineLink(goTo, call),
      " ",
      button("link", () => seek(start), "to its start"),
      " ",
      end !== undefined && button("link", () => seek(end), "to its return"),
    ),
    omitted !== undefined && element("li", {}, aside(`and ${plural(omitted, "more call")}`)),
  ];
}

/** The state of the run after a step. */
export function snapshotView(goTo: GoTo, snapshot: Snapshot, seek: (step: number) => void): HTMLElement {
  const variables = snapshot.variables.map(({ name, value }) => element("li", {}, code(`${name} = ${value}`)));
  const calls = snapshot.stack.map((call) => callView(goTo, call, seek));
  // A textarea can't show these beside its lines.
  const lines = chipsByLine(snapshot).map(([line, chips]) =>
    element("li", {}, lineLink(goTo, { line, file: snapshot.step.file }), chipsView(chips)),
  );
  return element(
    "dl",
    { class: "state" },
    variables.length > 0 && row("Values", element("ul", { class: "variables" }, variables)),
    calls.length > 0 && row("Calls", element("ol", { class: "stack" }, calls)),
    lines.length > 0 && element("div", { class: "plain-only" }, row("Lines", element("ul", {}, lines))),
  );
}
