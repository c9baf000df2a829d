// Which cells of a row are drawn, where not all fit.

/** One cell, or the cells from one up to another that are left out. */
export interface Column {
  from: number;
  to: number;
  isGap: boolean;
}

/** Puts a gap wherever positions below the length are missing. A gap of one is that cell, if there is one to show. */
export function columnsOf(shown: Iterable<number>, length: number, known: Set<number>): Column[] {
  const columns: Column[] = [];
  let from = 0;
  for (const at of [...[...shown].sort((a, b) => a - b), length]) {
    if (from < at) columns.push({ from, to: at, isGap: at > from + 1 || !known.has(from) });
    if (at < length) columns.push({ from: at, to: at + 1, isGap: false });
    from = at + 1;
  }
  return columns;
}

/** Takes all that are `needed`, and then as many as fit of those `wanted` and of the neighbours of both. */
export function chooseColumns(length: number, known: Set<number>, most: number, needed: number[], wanted: number[]) {
  if (length <= most) return columnsOf(known, length, known);
  const shown = new Set(needed.filter((at) => known.has(at)));
  let count = columnsOf(shown, length, known).length;
  const isHidden = (at: number) => at >= 0 && at < length && !shown.has(at);
  const offer = (at: number) => {
    // A cell splits its gap in two, shortens it or takes its place.
    const more = Number(isHidden(at - 1)) + Number(isHidden(at + 1));
    if (!known.has(at) || shown.has(at) || (more > 0 && count + more > most)) return;
    shown.add(at);
    count += more;
  };
  const centres = [...needed, 0, length - 1, ...wanted];
  for (let distance = 0; distance < most; distance++) {
    for (const at of centres) {
      offer(at - distance);
      offer(at + distance);
    }
  }
  return columnsOf(shown, length, known);
}
