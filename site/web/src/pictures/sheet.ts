// A drawing as plain data, so that it can be measured without a page. A unit is a sixteenth of a rem.

import type { CellClaim, Mark } from "../engine/report";

type Attributes = Record<string, string | number>;

export interface Shape {
  tag: "g" | "rect" | "path" | "circle" | "text" | "tspan" | "title";
  attributes: Attributes;
  inside: (Shape | string)[];
}

export function shape(tag: Shape["tag"], attributes: Attributes, ...inside: (Shape | string | false)[]): Shape {
  return { tag, attributes, inside: inside.filter((part) => part !== false) };
}

export function path(className: string, d: string): Shape {
  return shape("path", { class: className, d });
}

export function label(className: string, x: number, y: number, text: string): Shape {
  return shape("text", { class: className, x, y }, text);
}

export interface Sheet {
  shapes: Shape[];
  width: number;
  height: number;
}

/** The most that a figure has needed of each thing at any step seen. Drawing with that keeps it still from step to step. */
export class Room {
  readonly #most = new Map<string, number>();
  readonly #invariants: number[] = [];

  atLeast(what: string, need: number): number {
    const most = Math.max(need, this.#most.get(what) ?? 0);
    this.#most.set(what, most);
    return most;
  }

  /** One of three colours, which an invariant keeps. Other claims come and go, and take the first. */
  toneOf({ kind, place }: CellClaim): string {
    if (kind === "invariant" && !this.#invariants.includes(place)) this.#invariants.push(place);
    return ["first", "second", "third"][this.#invariants.indexOf(place) % 3] ?? "first";
  }
}

/** The sizes of type, which pictures.css has too. */
export const VALUE = 13;
export const NAME = 12;
export const CAPTION = 11;
export const INDEX = 10;

/** East Asian letters and emoji take two columns. */
function columnsOf(character: string): number {
  return (character.codePointAt(0) ?? 0) >= 0x2e80 ? 2 : 1;
}

/** The width of some text in the site's monospaced font. */
export function widthOf(text: string, size: number): number {
  return [...text].reduce((sum, character) => sum + columnsOf(character), 0) * 0.6 * size;
}

export function shorten(text: string, size: number, width: number): string {
  const characters = [...text];
  if (widthOf(text, size) <= width + 0.01) return text;
  while (characters.length > 1 && widthOf(`${characters.join("")}…`, size) > width + 0.01) characters.pop();
  return `${characters.join("")}…`;
}

export function tick(x: number, y: number): string {
  return `M${x - 3} ${y}l2.2 2.4l3.8-4.8`;
}

export function cross(x: number, y: number): string {
  return `M${x - 2.6} ${y - 2.6}l5.2 5.2m0-5.2l-5.2 5.2`;
}

/** The strongest of the marks on one cell or node. */
export function strongest(marks: Mark[]): string {
  return ["outside", "breaks", "witness", "written", "read"].find((kind) => marks.some((m) => m.kind === kind)) ?? "";
}

/** What tells a mark without its colour, on a box whose top right corner is given. */
export function badge(mark: string, x: number, y: number): Shape | false {
  const glyphs: Record<string, string> = {
    outside: cross(x, y),
    breaks: cross(x, y),
    witness: tick(x, y),
    written: `M${x - 2.6} ${y - 1.5}h5.2m-5.2 3h5.2`,
  };
  const glyph = glyphs[mark];
  return glyph !== undefined && shape("g", { class: "pin" }, shape("circle", { cx: x, cy: y, r: 6 }), path("", glyph));
}

function build({ tag, attributes, inside }: Shape): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== "") made.setAttribute(name, String(value));
  made.append(...inside.map((part) => (typeof part === "string" ? part : build(part))));
  return made;
}

/** Around every sheet, for strokes and badges. */
export const MARGIN = 6;

export function svgOf({ shapes, width, height }: Sheet): SVGSVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width + 2 * MARGIN} ${height + MARGIN}`);
  svg.style.width = `${(width + 2 * MARGIN) / 16}rem`;
  svg.style.height = `${(height + MARGIN) / 16}rem`;
  svg.append(...shapes.map(build));
  return svg;
}
