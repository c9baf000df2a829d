// The names that stand over a row of cells, each with an arrow to its own.

import { label, NAME, path, type Shape, shape, shorten, widthOf } from "./sheet";

const LINE = 14;
const ARROW = 13;
const WIDEST = 100;

export interface Aim {
  name: string;
  x: number;
}

/** Gives each name the lowest line on which it is clear of the others. Those of one cell stand on one another. */
function arrange(aims: Aim[]) {
  const placed: (Aim & { centre: number; half: number; line: number; isLowest: boolean })[] = [];
  const sorted = aims
    .map(({ name, x }) => ({ name: shorten(name, NAME, WIDEST), x }))
    .sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
  for (const { name, x } of sorted) {
    const half = widthOf(name, NAME) / 2;
    const centre = Math.max(x, half - 4);
    const near = placed.filter((other) => Math.abs(other.centre - centre) < other.half + half + 3);
    const line = Math.max(-1, ...near.map((other) => other.line)) + 1;
    placed.push({ name, x, centre, half, line, isLowest: !placed.some((other) => other.x === x) });
  }
  return placed;
}

/** How much room the names need above the cells, and how far they reach to the right. */
export function extentOf(aims: Aim[]): { height: number; width: number } {
  const placed = arrange(aims);
  return {
    height: Math.max(0, ...placed.map(({ line }) => ARROW + LINE * line + 7)),
    width: Math.max(0, ...placed.map(({ centre, half }) => centre + half)),
  };
}

export function drawPointers(aims: Aim[], top: number): Shape[] {
  return arrange(aims).map(({ name, x, centre, line, isLowest }) => {
    const foot = top - ARROW - LINE * line;
    return shape(
      "g",
      { class: "pointer", "data-name": name, "data-x": x },
      label("", centre, foot - 6, name),
      isLowest && path("stem", `M${x} ${foot + 2}V${top - 6}`),
      isLowest && path("head", `M${x - 3.5} ${top - 7}h7l-3.5 5.5z`),
    );
  });
}
