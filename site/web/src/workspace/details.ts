// The pieces that verdicts and runs have in common.

import { button, type Child, code, element, message } from "../dom";
import type { Diagnostic, Range, RecordedEvent, Violation } from "../engine/report";
import { sourceOf } from "../engine/wording";

/** Moves the editor's cursor. `file` is for a place outside the file that a result is about. */
export type GoTo = (line: number, column?: number, file?: string) => void;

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
  const name = `${at.file ? `${at.file} ` : ""}line ${at.line}`;
  return !isNowhere && button("link", () => goTo(at.line, at.column, at.file), name);
}

/** The two lines, each with the words that differ marked. */
export function diffView(before: string, after: string): Child {
  const wordsOf = (line: string): string[] => line.match(/[\w.]+|[<>=!&|]+|./gu) ?? [];
  const old = wordsOf(before);
  const changed = wordsOf(after);
  const shorter = Math.min(old.length, changed.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === changed[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  const line = (tag: "del" | "ins", sign: string, spoken: string, words: string[]) =>
    element(
      "div",
      { class: `diff-${tag}` },
      element("span", { "aria-hidden": "true" }, sign),
      element("span", { class: "unseen" }, spoken),
      element(
        "code",
        {},
        words.slice(0, head).join(""),
        element(tag, {}, words.slice(head, words.length - tail).join("")),
        words.slice(words.length - tail).join(""),
      ),
    );
  return element("div", { class: "diff" }, line("del", "−", "Was", old), line("ins", "+", "Becomes", changed));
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
  // Unlike other places, a violation names its file even when that is the one that was run.
  const place = v.route.some((frame) => frame.file) ? v : { ...v, file: undefined };
  const fails = row(STOPS.includes(v.kind) ? "Stops" : "Fails", what, " ", lineLink(goTo, place));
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
      .map((event) => element("li", {}, `${sourceOf(event)} `, code(event.value), " ", lineLink(goTo, event))),
    events.length > MOST_EVENTS && element("li", {}, aside(`and ${events.length - MOST_EVENTS} more`)),
  );
}
