// The converter of TeX. No page loads it: the generator runs it while it builds a book.

import temml from "temml";

const DEFINITION = /\\(?:(?:re)?newcommand|providecommand|[gex]?def|let)(?![a-zA-Z])/;

/** The page's formulas that define something, and what they have defined for those that follow. */
let preamble = "";
let macros: Record<string, string> = {};

function mathML(tex: string, displayMode: boolean, opensPage: boolean): string {
  if (opensPage) [preamble, macros] = ["", {}];
  const markup = temml.renderToString(tex, { displayMode, macros: { ...macros }, throwOnError: true, annotate: true });
  if (DEFINITION.test(tex)) {
    preamble += `${tex}\n`;
    macros = temml.definePreamble(preamble, { displayMode: true });
  }
  return markup;
}

Object.assign(globalThis, { mathML });
