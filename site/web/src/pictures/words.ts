// A figure's text form: all that its picture shows, in sentences.

import { type Child, code } from "../dom";
import type { CellClaim, Figure, Row, ValueNode } from "../engine/report";
import { rowsOf } from "./cells";

/** Words, and among them pieces of the program's own text. */
export type Sentence = (string | { code: string })[];

const MARKS: Record<string, string> = {
  read: "was just read",
  written: "was just written",
  witness: "is the one that exists",
  breaks: "breaks the clause",
  outside: "is out of range",
};

function listed(items: string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function rowText({ cells, length }: Row): string {
  const parts = cells.map(({ at, text }, i) => (at > (cells[i - 1]?.at ?? -1) + 1 ? `…, at ${at}: ${text}` : text));
  return `[${[...parts, ...((cells.at(-1)?.at ?? -1) < length - 1 ? ["…"] : [])].join(", ")}]`;
}

/** A node and, in brackets, its children. */
function treeText(nodes: ValueNode[], at: number): string {
  const { kind, text, same } = nodes[at] as ValueNode;
  const children = nodes.flatMap(({ parent }, i) => (parent === at ? [treeText(nodes, i)] : []));
  if (kind === "more" || kind === "again") return kind === "more" ? "…" : `back to ${nodes[same]?.text}`;
  return children.length > 0 ? `${text} (${children.join(", ")})` : text;
}

function contents(figure: Figure): Sentence[] {
  const { kind, name, aliases = [], outer, height = 0, nodes = [] } = figure;
  const { rows, end } = rowsOf(figure);
  const subject: Sentence = [{ code: name }, ...(outer ? [", in the caller ", { code: figure.function }, ","] : [])];
  const same = aliases.map((alias): Sentence => [{ code: alias }, " is the same array."]);
  if (kind === "tree") {
    return [[...subject, " is a tree, with each node's children in brackets: ", { code: treeText(nodes, 0) }, "."]];
  }
  if (kind === "grid") {
    const each = rows.map((row): Sentence => [`Row ${row.at} is `, { code: rowText(row) }, "."]);
    return [[...subject, ` has ${counted(height, "row")}.`], ...same, ...each];
  }
  const row = rows[0] as Row;
  const size = `${end?.kind === "more" ? "more than " : ""}${counted(row.length, "element")}`;
  const ending = end?.kind === "again" ? `, and then back to position ${end.same}.` : ".";
  return [
    [...subject, ` is ${kind === "array" ? "an array" : "a list"} of ${size}: `, { code: rowText(row) }, ending],
    ...same,
  ];
}

/** The way down to a node, by its fields' names or else by which child it is. */
function routeTo(nodes: ValueNode[], at: number): string[] {
  const { parent, field } = nodes[at] as ValueNode;
  if (parent < 0) return [];
  const siblings = nodes.filter((node) => node.parent === parent);
  const rank = siblings.indexOf(nodes[at] as ValueNode);
  const isNamed = field && siblings.filter((node) => node.field === field).length === 1;
  const step = isNamed ? field : siblings.length === 2 ? ["left", "right"][rank] : `child ${rank + 1}`;
  return [...routeTo(nodes, parent), step ?? ""];
}

function placeOf(figure: Figure, at: number, row?: number): Sentence {
  const { kind, nodes = [], height = 0 } = figure;
  if (kind === "tree") {
    const route = routeTo(nodes, at);
    return ["the node ", { code: nodes[at]?.text || "…" }, route.length > 0 ? ` (${route.join(", ")})` : " (the root)"];
  }
  if (kind === "grid" && row !== undefined && (row < 0 || row >= height)) return [`row ${row}`];
  if (kind === "grid") return [row === undefined ? `column ${at}` : `row ${row}, column ${at}`];
  return [`position ${Number.isSafeInteger(at) ? at : "far off"}`];
}

function pointerWords(figure: Figure): Sentence[] {
  const { kind, pointers = [], height = 0 } = figure;
  const length = Math.max(0, ...rowsOf(figure).rows.map((row) => row.length));
  return pointers.map(({ name, at, isRow }) => {
    const size = isRow ? height : length;
    const end = kind === "list" || kind === "chain" ? ", the end" : ", just past the end";
    const note = kind === "tree" || (at >= 0 && at < size) ? "" : at === size ? end : ", out of range";
    return [{ code: name }, " is at ", ...(isRow ? [`row ${at}`] : placeOf(figure, at)), `${note}.`];
  });
}

function claimWords({ kind }: Figure, claim: CellClaim): Sentence {
  const ranges = (claim.stretches ?? []).map(({ name, row, from, to }) => {
    const cells = to === from + 1 ? `position ${from}` : `positions ${from} to ${to - 1}`;
    return `${cells}${kind === "grid" ? ` of row ${row}` : ""}${name ? ` (${name})` : ""}`;
  });
  const verdict = claim.stale ? " held when last checked" : claim.holds ? " holds" : " is false";
  const range = ranges.length > 0 ? `, over ${listed(ranges)}.` : ", with no cells to check.";
  return [{ code: `${claim.kind} ${claim.code}` }, verdict, range];
}

export function wordsFor(figure: Figure): Sentence[] {
  const { marks = [], claims = [] } = figure;
  const marked = marks.map(({ kind, row, at }): Sentence => {
    const [first, ...rest] = placeOf(figure, at, row);
    return [String(first).replace(/^./, (letter) => letter.toUpperCase()), ...rest, ` ${MARKS[kind]}.`];
  });
  return [...contents(figure), ...pointerWords(figure), ...claims.map((claim) => claimWords(figure, claim)), ...marked];
}

export function spoken(sentences: Sentence[]): string {
  return sentences
    .map((parts) => parts.map((part) => (typeof part === "string" ? part : part.code)).join(""))
    .join(" ");
}

export function sentenceView(parts: Sentence): Child {
  return parts.map((part) => (typeof part === "string" ? part : code(part.code)));
}
