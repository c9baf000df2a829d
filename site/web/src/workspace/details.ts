// The pieces that verdicts and runs have in common.

import { button, type Child, code, element, message } from "../dom";
import type { Diagnostic, Range, RecordedEvent, Violation } from "../engine/report";

/** Moves the editor's cursor. */
export type GoTo = (line: number, column?: number) => void;

const MOST_EVENTS = 50;
const MOST_FRAMES = 8;

export function aside(...children: Child[]): HTMLElement {
  return element("span", { class: "aside" }, children);
}

export function stepButton(onClick: () => void): HTMLElement {
  return button("small step-through", onClick, "Step through");
}

/** Trouble that is nowhere in the text, such as a call that can't be read, is put at its start with no width. */
export function lineLink(goTo: GoTo, at: Partial<Range> & { line: number }): Child {
  const isNowhere = at.line < 1 || (at.endLine === 1 && at.endColumn === 1);
  return !isNowhere && button("link", () => goTo(at.line, at.column), `line ${at.line}`);
}

/** One row of a description list. */
export function row(term: string, ...description: Child[]): Child {
  return [element("dt", {}, term), element("dd", {}, description)];
}

export function diagnosticView(goTo: GoTo, d: Diagnostic): HTMLElement {
  return element(
    "div",
    { class: "diagnostic", "data-severity": d.severity, "data-code": d.code },
    element("p", {}, element("b", {}, d.severity), " ", lineLink(goTo, d), " ", message(d.message)),
    d.hint && element("p", { class: "aside" }, message(d.hint)),
  );
}

const CLAUSES = ["requires", "ensures", "assert", "invariant"];
const STOPS = ["limit", "overflow", "tape"];

/** What failed and, if that was inside a call, how the run got there. */
export function violationRows(goTo: GoTo, v: Violation, isCallShown: boolean): Child {
  const isClause = CLAUSES.includes(v.kind) && v.condition !== "";
  const what = isClause
    ? code(`${v.kind} ${v.condition}`)
    : [message(v.message), v.kind !== "tape" && v.condition && [": ", code(v.condition)]];
  const fails = row(STOPS.includes(v.kind) ? "Stops" : "Fails", what, " ", lineLink(goTo, v));
  const parting = isClause && /the run parts from the tape.*/s.exec(v.message)?.[0];
  const values = [...v.args, ...(v.result ? [{ name: "result", value: v.result }] : [])];
  const frames = v.route.slice(0, MOST_FRAMES).toReversed();
  return [
    fails,
    parting && row("Tape", parting),
    values.length > 0 &&
      (v.route.length > 1 || !isCallShown) &&
      row("With", code(values.map(({ name, value }) => `${name} = ${value}`).join(", "))),
    v.route.length > 1 &&
      row(
        "Route",
        v.route.length > MOST_FRAMES && "… → ",
        frames.map((frame, i) => [i > 0 && " → ", code(frame.function), " ", lineLink(goTo, frame)]),
      ),
  ];
}

export function eventList(goTo: GoTo, events: RecordedEvent[]): HTMLElement {
  return element(
    "ol",
    { class: "events" },
    events
      .slice(0, MOST_EVENTS)
      .map((event) => element("li", {}, `${event.kind} `, code(event.value), " ", lineLink(goTo, event))),
    events.length > MOST_EVENTS && element("li", {}, aside(`and ${events.length - MOST_EVENTS} more`)),
  );
}
