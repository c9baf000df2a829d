// Completion of a specification's words, and of the program's own names.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import type { Dialect } from "../engine/report";
import { positionOf } from "./navigation";
import type { Guide } from "./surface";
import { namesIn, SPEC_MARKERS } from "./syntax";

/** A word, what to write for it with `#{}` at the cursor, and what it means. Calor's tags are found by that too. */
type Entry = [label: string, template: string, detail: string];

const REQUIRES = "requires: what callers must give";
const ENSURES = "ensures: what the function promises";
const INVARIANT = "what holds at every pass, or of every value";
const DECREASES = "what falls each time round";
const ASSERT = "assert: what holds here";
const USE = "a lemma's claim at these arguments";
const FUNCTION = "function for specifications alone";
const GHOST = "variable for specifications alone";

/** The words that a line of specification opens with. */
const OPENERS: Record<Dialect, Entry[]> = {
  ailang: [
    ["requires", "requires { #{} }", REQUIRES],
    ["ensures", "ensures { #{} }", ENSURES],
    ["decreases", "decreases { #{} }", DECREASES],
    ["invariant", "invariant { #{} }", INVARIANT],
    ["assert", "assert #{}", ASSERT],
    ["use", "use #{}", USE],
    ["func", "func #{}", FUNCTION],
    ["let", "let #{}", GHOST],
  ],
  ingle: [
    ["requires", "requires #{}", REQUIRES],
    ["ensures", "ensures #{}", ENSURES],
    ["invariant", "invariant #{}", INVARIANT],
    ["decreases", "decreases #{}", DECREASES],
    ["assert", "assert(#{})", ASSERT],
    ["use", "use #{}", USE],
    ["fn", "fn #{}", FUNCTION],
    ["let", "let #{}", GHOST],
    ["var", "var #{}", GHOST],
  ],
  calor: [
    ["§Q", "§Q #{}", REQUIRES],
    ["§S", "§S #{}", ENSURES],
    ["invariant", "invariant #{}", INVARIANT],
    ["decreases", "decreases #{}", DECREASES],
    ["§PROOF", "§PROOF #{}", ASSERT],
    ["use", "use #{}", USE],
    ["§F", "§F{#{}}", FUNCTION],
    ["§B", "§B{#{}}", GHOST],
    ["§ASSIGN", "§ASSIGN #{}", "assign to such a variable"],
  ],
};

function terms(call: (name: string) => string): Entry[] {
  return [
    ["result", "result", "what the function returns"],
    ["forall", "forall #{}", "true for every value in a range or collection"],
    ["exists", "exists #{}", "true for some value in a range or collection"],
    ["old", call("old"), "the value on entry to the function"],
    ["permutation", call("permutation"), "the same elements, each as often"],
  ];
}

const TERMS: Record<Dialect, Entry[]> = {
  ailang: terms((name) => `${name}(#{})`),
  ingle: terms((name) => `${name}(#{})`),
  calor: terms((name) => `${name} #{}`),
};

function matching(entries: Entry[], typed: string): Completion[] {
  return entries
    .filter(([label, , detail]) => label.startsWith(typed) || (label.startsWith("§") && detail.startsWith(typed)))
    .map(([label, template, detail]) => snippetCompletion(template, { label, detail: detail.replace(/^\w+: /, "") }));
}

interface Asked {
  from: number;
  typed: string;
  words: Completion[];
  /** Every name in the text, unless only a word can stand here. */
  names?: Set<string>;
}

/** In a specification comment the list offers itself. Elsewhere it waits to be asked, so Enter is always a new line. */
function asked(dialect: Dialect, { state, pos, explicit }: CompletionContext): Asked | undefined {
  const line = state.doc.lineAt(pos);
  const before = state.sliceDoc(Math.max(line.from, pos - 500), pos);
  const typed = /§?[\p{L}\d_]*$/u.exec(before)?.[0] ?? "";
  const marker = SPEC_MARKERS[dialect].exec(before);
  const lead = before.slice(marker ? marker.index + marker[0].length : 0, before.length - typed.length);
  const opensLine = lead.trim() === "";
  if (!explicit && (!marker || lead === "" || (!opensLine && typed.length < 2))) return undefined;
  const from = pos - typed.length;
  const names = namesIn(dialect, `${state.sliceDoc(0, from)} ${state.sliceDoc(pos)}`);
  const words =
    lead.endsWith(".") && !lead.endsWith("..") ? [] : matching(opensLine ? OPENERS[dialect] : TERMS[dialect], typed);
  const isWhole = names.has(typed) || words.some(({ label }) => label === typed);
  if (isWhole && !explicit) return undefined;
  return { from, typed, words, names: opensLine && !explicit ? undefined : names };
}

/** The guide knows which names are in scope, but may make nothing of half-typed code. The text's own names serve then. */
async function completeName(
  dialect: Dialect,
  context: CompletionContext,
  guide?: Guide,
): Promise<CompletionResult | null> {
  const { from = 0, typed = "", words, names } = asked(dialect, context) ?? {};
  if (!names) return null;
  const known = ((await guide?.complete(positionOf(context.state, context.pos))) ?? [])
    .filter(({ name, kind }) => kind !== "keyword" && name.startsWith(typed))
    .map(({ name, detail }) => ({ label: name, detail }));
  if (!context.explicit && known.some(({ label }) => label === typed)) return null;
  const seen = [...names].filter((name) => name.startsWith(typed)).sort();
  const options = known.length > 0 ? known : seen.map((label) => ({ label }));
  return { from, options: options.filter(({ label }) => !words?.some((word) => word.label === label)), filter: false };
}

function completeWord(dialect: Dialect, context: CompletionContext): CompletionResult | null {
  const found = asked(dialect, context);
  return found ? { from: found.from, options: found.words, filter: false } : null;
}

export function completion(dialect: Dialect, guide?: Guide): Extension {
  return autocompletion({
    override: [(context) => completeWord(dialect, context), (context) => completeName(dialect, context, guide)],
    icons: false,
    maxRenderedOptions: 10,
  });
}
