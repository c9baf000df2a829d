// A step of a run as CodeMirror shows it: its line lit, and notes beside the lines.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Snapshot } from "../engine/operations";
import { offsetOf } from "./marks";
import { type Chip, chipsByLine, chipsView, isFailure } from "./notes";

class Notes extends WidgetType {
  constructor(readonly chips: Chip[]) {
    super();
  }

  override eq(other: Notes): boolean {
    return JSON.stringify(this.chips) === JSON.stringify(other.chips);
  }

  override toDOM(): HTMLElement {
    return chipsView(this.chips);
  }
}

function decorate(doc: Text, snapshot: Snapshot): DecorationSet {
  const { step } = snapshot;
  const line = (number: number) => doc.lineAt(offsetOf(doc, number, 1));
  const attributes = { class: isFailure(step) ? "step-line step-fails" : "step-line" };
  const from = offsetOf(doc, step.line, step.column);
  const to = Math.min(offsetOf(doc, step.endLine, step.endColumn), line(step.line).to);
  return Decoration.set(
    [
      Decoration.line({ attributes }).range(line(step.line).from),
      ...(from < to ? [Decoration.mark({ class: "step-span" }).range(from, to)] : []),
      ...chipsByLine(snapshot).map(([number, chips]) =>
        Decoration.widget({ widget: new Notes(chips), side: 1 }).range(line(number).to),
      ),
    ],
    true,
  );
}

export const setSnapshot = StateEffect.define<Snapshot | undefined>();

export const snapshotMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, change) {
    const effect = change.effects.findLast((each) => each.is(setSnapshot));
    if (effect?.value) return decorate(change.newDoc, effect.value);
    return effect || change.docChanged ? Decoration.none : old;
  },
  provide: (field) => [
    EditorView.decorations.from(field),
    // Lines wrap meanwhile, so that no note is out of sight.
    EditorView.contentAttributes.from(
      field,
      (marks): Record<string, string> => (marks.size ? { class: "cm-lineWrapping" } : {}),
    ),
  ],
});
