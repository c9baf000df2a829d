// Under a row, each claim about it: a bracket along its range, and its text.

import type { CellClaim } from "../engine/report";
import type { Column } from "./columns";
import { CAPTION, cross, INDEX, label, path, type Shape, type Sheet, shape, shorten, tick, widthOf } from "./sheet";

const LINE = 14;
const MOST_LINES = 3;
const SIGN = 13;

/** A column, with where it is drawn. */
export interface Placed extends Column {
  left: number;
  right: number;
}

/** The variables by which a claim ranges over a column of a row, or of any row. */
export function namesOver({ stretches = [] }: CellClaim, { from, to }: Column, row?: number): string[] {
  const over = stretches.filter((s) => s.from < to && from < s.to && (row === undefined || s.row === row));
  return [...new Set(over.map((s) => s.name ?? ""))];
}

function bracketsOf(claim: CellClaim, columns: Placed[]) {
  const brackets: { left: number; right: number; names: string[] }[] = [];
  let before: string[] = [];
  for (const column of columns) {
    const names = namesOver(claim, column);
    const open = brackets.at(-1);
    if (open && names.some((name) => before.includes(name))) {
      open.right = column.right;
      open.names = [...new Set([...open.names, ...names])];
    } else if (names.length > 0) brackets.push({ left: column.left, right: column.right, names });
    before = names;
  }
  return brackets;
}

/** Breaks after a quantifier's arrow where it can, and else between words. */
function wrap(text: string, width: number): string[] {
  const fits = (line: string) => widthOf(line, CAPTION) <= width;
  const lines: string[] = [];
  for (const word of text.split(/(?<==>) /).flatMap((part) => (fits(part) ? [part] : part.split(" ")))) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && (fits(joined) || lines.length === MOST_LINES)) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.map((line) => shorten(line, CAPTION, width));
}

function drawBracket({ left, right, names }: ReturnType<typeof bracketsOf>[number], top: number): Shape[] {
  const middle = (left + right) / 2;
  const text = names.filter(Boolean).sort().join(",");
  const name = widthOf(text, INDEX) + 18 <= right - left ? text : "";
  const half = name ? widthOf(name, INDEX) / 2 + 3 : 0;
  const arms = `M${left + 2} ${top}v2q0 4 4 4H${middle - half}M${middle + half} ${top + 6}H${right - 6}q4 0 4-4v-2`;
  return [path("bracket", arms), ...(name ? [label("bound", middle, top + 6, name)] : [])];
}

/** `width` is the most that there is. */
export function drawClaim(claim: CellClaim, tone: string, columns: Placed[], top: number, width: number): Sheet {
  const brackets = bracketsOf(claim, columns);
  const lines = wrap(`${claim.kind} ${claim.code}`, width - SIGN);
  const wide = SIGN + Math.max(...lines.map((line) => widthOf(line, CAPTION)));
  const middle = ((brackets[0]?.left ?? 0) + (brackets.at(-1)?.right ?? 0)) / 2;
  const left = Math.max(0, Math.min(middle - wide / 2, width - wide));
  const first = top + 19;
  const caption = lines.map((line, i) => {
    const keyword = i === 0 ? claim.kind : "";
    const parts = [shape("tspan", { class: "keyword" }, line.slice(0, keyword.length)), line.slice(keyword.length)];
    return shape("text", { class: "caption", x: left + SIGN, y: first + LINE * i }, ...parts);
  });
  const drawn = shape(
    "g",
    { class: `claim${claim.stale ? " stale" : ""}`, "data-tone": tone },
    ...brackets.flatMap((bracket) => drawBracket(bracket, top)),
    brackets.length === 0 && label("remark", SIGN, top + 6, "no cells to check"),
    path("sign", (claim.holds ? tick : cross)(left + 4, first)),
    ...caption,
  );
  return { shapes: [drawn], width: left + wide, height: 18 + LINE * lines.length };
}
