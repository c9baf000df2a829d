// The converter of TeX. No page loads it: the generator runs it while it builds a book.

import temml from "temml";

function mathML(tex: string, displayMode: boolean): string {
  return temml.renderToString(tex, { displayMode, throwOnError: true, annotate: true });
}

Object.assign(globalThis, { mathML });
