// The notes that stand beside a run's lines.

import { element } from "../dom";
import type { Note, Snapshot } from "../engine/operations";

/** A short note's text. It is empty for one that adds nothing to its line. */
function noteText({ kind, code, value }: Note): string {
  switch (kind) {
    case "call":
      return value;
    case "assign":
      return `${code} = ${value}`;
    case "branch":
      return `${code} → ${value}`;
    case "guard":
      return `guard → ${value}`;
    case "arm":
      return `→ ${value}`;
    case "return":
      return value && `${code} → ${value}`;
    case "effect":
      return value ? `${code} → ${value}` : code;
    case "stop":
      return "✗ stops here";
    default:
      return value === "true" ? "✓ holds" : `✗ ${code} is false`;
  }
}

export function isFailure({ kind, value }: Note): boolean {
  return kind === "stop" || (value === "false" && ["requires", "ensures", "assert", "invariant"].includes(kind));
}

export interface Chip {
  text: string;
  tone: "fails" | "new" | "old" | "standing";
}

/** A snapshot's notes by line, in order of line. */
export function chipsByLine({ step, notes }: Snapshot): [number, Chip[]][] {
  const lines = new Map<number, Chip[]>();
  for (const note of notes) {
    const text = noteText(note);
    if (!text) continue;
    const isNew = note === notes.at(-1) && step.kind !== "turn";
    const tone = isFailure(note) ? "fails" : isNew ? "new" : note.old ? "old" : "standing";
    const others = lines.get(note.line)?.filter((chip) => chip.text !== text) ?? [];
    lines.set(note.line, [...others, { text, tone }]);
  }
  return [...lines].sort(([a], [b]) => a - b);
}

export function chipsView(chips: Chip[]): HTMLElement {
  return element(
    "span",
    { class: "notes" },
    chips.map(({ text, tone }) => [" ", element("span", { class: "note", "data-tone": tone }, text)]),
  );
}
