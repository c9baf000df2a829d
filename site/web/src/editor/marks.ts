// A report as the editor shows it: verdicts in the gutter, and underlines.

import { setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import {
  type EditorState,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
  type TransactionSpec,
} from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import { element, message } from "../dom";
import type { Counterexample, Edit, Range, Status } from "../engine/report";
import { verdictLabel } from "../engine/wording";
import { type Findings, type Guide, unitsBefore } from "./surface";

type Mark = Status | "error";

class Marker extends GutterMarker {
  constructor(
    readonly mark: Mark,
    readonly title: string,
  ) {
    super();
  }

  override eq(other: Marker): boolean {
    return this.mark === other.mark && this.title === other.title;
  }

  override toDOM(): Node {
    return element("span", { class: "mark", "data-mark": this.mark, title: this.title });
  }
}

const setMarkers = StateEffect.define<RangeSet<Marker>>();

const markers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty,
  update: (old, change) => change.effects.find((effect) => effect.is(setMarkers))?.value ?? old.map(change.changes),
});

export const verdictGutter = [
  markers,
  gutter({ class: "verdict-gutter", markers: (view) => view.state.field(markers) }),
];

/** The offset of a place in a report. */
export function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(Math.max(line, 1));
  return from + unitsBefore(text, column);
}

function gutterMarkers(doc: Text, report: Findings): RangeSet<Marker> {
  const byLine = new Map<number, Marker>(); // a later entry outranks an earlier one
  for (const { violation, call } of report.visiting) {
    byLine.set(violation.line, new Marker("refuted", `fails for ${call}`));
  }
  for (const f of report.functions) {
    for (const { counterexample, line, file } of f.obligations) {
      if (counterexample && !file) byLine.set(line, new Marker("refuted", `fails for ${counterexample.call}`));
    }
    if (f.status !== "uncontracted") byLine.set(f.line, new Marker(f.status, `${f.name}: ${verdictLabel(f)}`));
  }
  for (const d of report.diagnostics) {
    if (d.severity === "error" && !d.file) byLine.set(d.line, new Marker("error", d.message));
  }
  return RangeSet.of(
    Array.from(byLine, ([line, marker]) => marker.range(offsetOf(doc, line, 1))),
    true,
  );
}

function underlines(doc: Text, report: Findings, guide?: Guide): Underline[] {
  type Marked = Range & { hint?: string; edits?: Edit[]; counterexample?: Counterexample };
  const actionsOf = ({ edits = [], counterexample }: Marked) =>
    guide && [
      ...edits.map((edit) => ({ name: edit.title.replaceAll("`", ""), apply: () => guide.apply(edit) })),
      ...(counterexample ? [{ name: "Keep as a test", apply: () => guide.keep(counterexample) }] : []),
    ];
  const underline = (at: Marked, severity: Underline["severity"], text: string): Underline => {
    const from = offsetOf(doc, at.line, at.column);
    return {
      from,
      to: Math.max(from, offsetOf(doc, at.endLine, at.endColumn)),
      severity,
      message: text,
      renderMessage: () =>
        element("span", {}, message(text), at.hint && element("span", { class: "aside" }, message(at.hint))),
      actions: actionsOf(at),
    };
  };
  // A failure that is shown matters more than the warning of it.
  const isVisited = (at: Range) =>
    report.visiting.some(({ violation: v }) => v.line === at.line && v.column === at.column);
  const isHere = (at: Range) => !at.file;
  return [
    ...report.diagnostics.filter(isHere).map((d) => underline(d, d.severity, d.message)),
    ...report.visiting.map((c) => underline(c.violation, "info", `fails for \`${c.call}\``)),
    ...report.functions.flatMap((f) => [
      ...f.obligations.filter(isHere).flatMap((o) => {
        if (o.counterexample) return underline(o, "info", `fails for \`${o.counterexample.call}\``);
        return o.edits ? underline(o, "hint", `not proved: ${o.reason ?? "the proof needs a hint"}`) : [];
      }),
      ...f.warnings
        .filter(isHere)
        .flatMap((w) => (w.kind === "overflow" || isVisited(w) ? [] : underline(w, "warning", w.message))),
    ]),
  ];
}

export function showFindings(state: EditorState, report: Findings, guide?: Guide): TransactionSpec[] {
  return [
    setDiagnostics(state, underlines(state.doc, report, guide)),
    { effects: setMarkers.of(gutterMarkers(state.doc, report)) },
  ];
}
