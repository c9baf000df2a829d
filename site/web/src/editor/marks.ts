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
import type { Range, Status } from "../engine/report";
import { verdictLabel } from "../engine/wording";
import { type Findings, unitsBefore } from "./surface";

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
    for (const { counterexample, line } of f.obligations) {
      if (counterexample) byLine.set(line, new Marker("refuted", `fails for ${counterexample.call}`));
    }
    if (f.status !== "uncontracted") byLine.set(f.line, new Marker(f.status, `${f.name}: ${verdictLabel(f)}`));
  }
  for (const d of report.diagnostics) {
    if (d.severity === "error") byLine.set(d.line, new Marker("error", d.message));
  }
  return RangeSet.of(
    Array.from(byLine, ([line, marker]) => marker.range(offsetOf(doc, line, 1))),
    true,
  );
}

function underlines(doc: Text, report: Findings): Underline[] {
  const underline = (at: Range, severity: Underline["severity"], text: string, hint?: string): Underline => {
    const from = offsetOf(doc, at.line, at.column);
    return {
      from,
      to: Math.max(from, offsetOf(doc, at.endLine, at.endColumn)),
      severity,
      message: text,
      renderMessage: () =>
        element("span", {}, message(text), hint && element("span", { class: "aside" }, message(hint))),
    };
  };
  return [
    ...report.diagnostics.map((d) => underline(d, d.severity, d.message, d.hint)),
    ...report.visiting.map((c) => underline(c.violation, "info", `fails for \`${c.call}\``)),
    ...report.functions.flatMap((f) => [
      ...f.obligations.flatMap((o) =>
        o.counterexample ? underline(o, "info", `fails for \`${o.counterexample.call}\``) : [],
      ),
      ...f.warnings.flatMap((w) => (w.kind === "overflow" ? [] : underline(w, "warning", w.message))),
    ]),
  ];
}

export function showFindings(state: EditorState, report: Findings): TransactionSpec[] {
  return [
    setDiagnostics(state, underlines(state.doc, report)),
    { effects: setMarkers.of(gutterMarkers(state.doc, report)) },
  ];
}
