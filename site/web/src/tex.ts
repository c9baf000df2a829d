// The converter of TeX. No page loads it: the generator runs it while it builds a book.

import temml from "temml";

/** What a page's formulas have defined, for those that follow. */
let macros: Record<string, string> = {};

function mathML(tex: string, displayMode: boolean, opensPage: boolean): string {
  if (opensPage) macros = {};
  return temml.renderToString(tex, { displayMode, macros, throwOnError: true, annotate: true });
}

Object.assign(globalThis, { mathML });
