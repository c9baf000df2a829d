// A tokenizer for colouring, shared by the editor and by plain code blocks. It has
// no dependencies, so a page with no editor doesn't download one.

import { type Child, element } from "../dom";
import type { Dialect } from "../engine/report";

export const KINDS = ["comment", "string", "number", "contract", "keyword", "type", "definition", "marker"] as const;
export type Kind = (typeof KINDS)[number];

/** What carries over from one line to the next. */
export interface ScanState {
  inString: boolean;
}

type Rule = [pattern: RegExp, kind: Kind | null];

function words(list: string): RegExp {
  return new RegExp(`(?:${list.replaceAll(" ", "|")})(?![\\p{L}\\d_])`, "uy");
}

const COMMON: Rule[] = [
  [/\d\w*(?:\.\d\w*)?/y, "number"],
  [words("true false"), "number"],
  [/[\p{L}_][\p{L}\d_]*/uy, null],
];

/** What opens a specification comment, whose text is read as code. */
export const SPEC_MARKERS: Record<Dialect, RegExp> = {
  ailang: /(?:--|\/\/)@(?=\s|$)/,
  ingle: /\/\/@(?=\s|$)/,
  calor: /\/\/@(?=\s|$)/,
};

const marker = (dialect: Dialect): Rule => [new RegExp(SPEC_MARKERS[dialect], "y"), "marker"];

/** These are words only where a specification would have them, since a program may use them as names. */
const USE: Rule = [/use(?<=(?:^|[@{;])\s*use)(?= +[\p{L}_§(])/uy, "contract"];
const TERMS: Rule = [/==>|(?<!\.)(?:old|permutation)(?=\()/y, "contract"];
const CALOR_TERMS: Rule = [/(?<=\()(?:->|old|permutation)(?=\s)/y, "contract"];

const RULES: Record<Dialect, Rule[]> = {
  ailang: [
    marker("ailang"),
    [/(?:--|\/\/).*/y, "comment"],
    [words("requires ensures result forall exists decreases invariant assert tests properties"), "contract"],
    [/(?:test|property)(?= +")/y, "contract"],
    USE,
    TERMS,
    [words("module import export as pure func type deriving let letrec in if then else match with not"), "keyword"],
    [/(?<=\bfunc )[\w']+/y, "definition"],
    [words("int float bool string unit list [A-Z]\\w*"), "type"],
    ...COMMON,
  ],
  ingle: [
    marker("ingle"),
    [/\/\/.*/y, "comment"],
    [words("requires ensures result invariant decreases assert where forall exists"), "contract"],
    USE,
    TERMS,
    [words("let var fn return struct enum interface implements match case if else for in loop"), "keyword"],
    [words("break continue nursery spawn move mut self import as extern type"), "keyword"],
    [/(?<=\bfn )\w+/y, "definition"],
    [words("int float bool string [iu](?:8|16|32|64) f32 f64 [A-Z]\\w*"), "type"],
    ...COMMON,
  ],
  calor: [
    marker("calor"),
    [/\/\/.*/y, "comment"],
    [words("§Q §S §PROOF §IV result forall exists ∀ ∃ invariant decreases"), "contract"],
    USE,
    CALOR_TERMS,
    [/§\/?[A-Za-z\d]*/y, "keyword"],
    [/(?<=§F\{(?:[a-z]+\d+:)?)[A-Z]\w*/y, "definition"],
    [words("int bool void str string float double [iu](?:8|16|32|64) f32 f64 Option Result"), "type"],
    ...COMMON,
  ],
};

const STRING_REST = /(?:[^"\\]+|\\.?)*("?)/y;

/** Reads one token of a line, and gives its kind and the offset just past it. */
export function scan(dialect: Dialect, line: string, start: number, state: ScanState): [Kind | null, number] {
  if (state.inString || line[start] === '"') {
    STRING_REST.lastIndex = state.inString ? start : start + 1;
    const closed = STRING_REST.exec(line)?.[1] === '"';
    state.inString = !closed && dialect !== "calor";
    return ["string", STRING_REST.lastIndex];
  }
  for (const [pattern, kind] of RULES[dialect]) {
    pattern.lastIndex = start;
    if (pattern.test(line)) return [kind, pattern.lastIndex];
  }
  return [null, start + 1];
}

/** The names that a program uses, outside its comments and strings. */
export function namesIn(dialect: Dialect, source: string): Set<string> {
  const names = new Set<string>();
  const state = { inString: false };
  for (const line of source.split("\n")) {
    for (let at = 0; at < line.length; ) {
      const [kind, end] = scan(dialect, line, at, state);
      const isName = (kind === null || kind === "definition" || kind === "type") && /[\p{L}_]/u.test(line[at] ?? "");
      if (isName) names.add(line.slice(at, end));
      at = end;
    }
  }
  return names;
}

/** A program as coloured text. */
export function highlight(dialect: Dialect, source: string): Child {
  const state = { inString: false };
  return source.split("\n").map((line, index) => {
    const pieces: Child[] = [index > 0 && "\n"];
    let plainFrom = 0;
    for (let at = 0; at < line.length; ) {
      const [kind, end] = scan(dialect, line, at, state);
      if (kind) {
        pieces.push(line.slice(plainFrom, at), element("span", { class: `tok-${kind}` }, line.slice(at, end)));
        plainFrom = end;
      }
      at = end;
    }
    return [pieces, line.slice(plainFrom)];
  });
}
