// An array as a row of cells, an array of arrays as a grid, and a list as boxes joined by arrows.

import type { CellClaim, Figure, Row } from "../engine/report";
import { drawClaim, namesOver, type Placed } from "./claims";
import { type Column, chooseColumns, columnsOf } from "./columns";
import { drawPointers, extentOf } from "./pointers";
import * as draw from "./sheet";
import { INDEX, label, NAME, path, type Room, type Shape, type Sheet, shape, VALUE, widthOf } from "./sheet";

const HEIGHT = 30;
const GRID_HEIGHT = 24;
const LINK = 14;
const NARROWEST = 22;
/** Further marked cells are shown only if they fit. */
const MARKS_SHOWN = 3;

/** A chain's nodes as the cells of a list, and the node that it ends in, if that is none of them. */
export function rowsOf({ rows = [], nodes }: Figure) {
  if (!nodes) return { rows, end: undefined };
  const end = nodes.at(-1)?.kind === "node" ? undefined : nodes.at(-1);
  const cells = nodes.slice(0, end ? -1 : undefined).map(({ text }, at) => ({ at, text }));
  return { rows: [{ at: 0, length: cells.length, cells }], end };
}

export function drawCells(figure: Figure, room: Room, width: number): Sheet {
  return new Cells(figure, room, width).sheet();
}

class Cells {
  readonly #figure: Figure;
  readonly #room: Room;
  readonly #width: number;
  readonly #rows: Row[];
  readonly #length: number;
  readonly #isList: boolean;
  readonly #height: number;
  /** Of the row numbers and pointers beside a grid. */
  readonly #gutter: number;
  readonly #box: number;
  readonly #columns: Placed[];
  /** The positions outside the row that something points to. A list's end is always one. */
  readonly #beyond: Placed[];
  /** The marked cells and their badges, which lie on top of the rest. */
  readonly #marked: Shape[] = [];
  readonly #pins: Shape[] = [];

  constructor(figure: Figure, room: Room, width: number) {
    const { kind, marks = [], pointers = [], claims = [] } = figure;
    this.#figure = figure;
    this.#room = room;
    this.#width = width;
    this.#rows = rowsOf(figure).rows;
    this.#isList = kind === "list" || kind === "chain";
    this.#height = kind === "grid" ? GRID_HEIGHT : HEIGHT;
    this.#gutter = kind === "grid" ? room.atLeast("gutter", this.#gutterNeeded()) : 0;
    const length = Math.max(0, ...this.#rows.map((row) => row.length));
    this.#length = length;

    const aimed = [...marks, ...pointers.filter((p) => !p.isRow)].map(({ at }) => at);
    const outside = [...new Set(this.#isList ? [length, ...aimed] : aimed)].sort((a, b) => a - b);
    const before = outside.filter((at) => at < 0);
    const after = outside.filter((at) => at >= length);
    const slotsBefore = room.atLeast("before", before.length);
    const slots = slotsBefore + room.atLeast("after", after.length);
    const link = this.#isList ? LINK : 0;
    const across = width - this.#gutter + link;
    this.#box = this.#boxWidth(across / (room.atLeast("length", length) + slots) - link, across / 4 - link);
    const pitch = this.#box + link;

    const known = new Set(this.#rows.flatMap((row) => row.cells.map((cell) => cell.at)));
    const edges = claims.flatMap(({ stretches = [] }) => stretches.flatMap((s) => [s.from, s.to - 1]));
    const needed = [...marks.slice(0, MARKS_SHOWN), ...pointers.filter((p) => !p.isRow)].map(({ at }) => at);
    const most = Math.floor(across / pitch + 0.01) - slots;
    const chosen = chooseColumns(length, known, most, needed, [...edges, ...aimed]);
    const place = (first: number) => (column: Column, i: number) => {
      const left = this.#gutter + (first + i) * pitch;
      return { ...column, left, right: left + this.#box };
    };
    const slot = (at: number) => ({ from: at, to: at + 1, isGap: false });
    this.#columns = chosen.map(place(slotsBefore));
    this.#beyond = [
      ...before.map(slot).map(place(slotsBefore - before.length)),
      ...after.map(slot).map(place(slotsBefore + chosen.length)),
    ];
  }

  /** A cell is roomy where it has that `share` of the width, and else tight. Its text is cut short only past `most`. */
  #boxWidth(share: number, most: number): number {
    const texts = this.#rows.flatMap((row) => row.cells.map((cell) => widthOf(cell.text, VALUE)));
    const text = this.#room.atLeast("text", Math.max(0, ...texts));
    const index = this.#room.atLeast("index", widthOf(String(this.#length), INDEX) + 5);
    const tight = Math.max(NARROWEST, index, Math.min(text + 7, Math.floor(most)));
    return Math.max(Math.ceil(tight), Math.floor(Math.min(Math.max(text + 16, this.#height + 2), share)));
  }

  #rowNames(at: number): string {
    const { pointers = [] } = this.#figure;
    const names = pointers.filter((p) => p.isRow && p.at === at).map((p) => p.name);
    return draw.shorten(names.sort().join(","), NAME, 60);
  }

  #gutterNeeded(): number {
    const { pointers = [] } = this.#figure;
    const names = pointers.map((p) => (p.isRow ? widthOf(this.#rowNames(p.at), NAME) + 12 : 0));
    return Math.max(0, ...names) + this.#numberWidth();
  }

  #numberWidth(): number {
    return this.#room.atLeast("number", widthOf(String(this.#figure.height ?? 0), INDEX) + 14);
  }

  sheet(): Sheet {
    const { kind, pointers = [], claims = [] } = this.#figure;
    const all = [...this.#columns, ...this.#beyond];
    const aims = pointers.flatMap(({ name, at, isRow }) => {
      const column = !isRow && all.find((c) => c.from === at);
      if (!column) return [];
      // A list's end is narrower than a wide box.
      const width = this.#isList && at === this.#length ? Math.min(this.#box, HEIGHT) : this.#box;
      return [{ name, x: column.left + width / 2 }];
    });
    const above = extentOf(aims);
    const top = this.#room.atLeast("above", above.height);
    const body = kind === "grid" ? this.#grid(top) : this.#row(top);
    const shapes = [...body.shapes, ...this.#marked, ...this.#pins, ...drawPointers(aims, top)];
    let width = Math.max(body.width, above.width, ...all.map((c) => c.right));
    let height = top + body.height;
    // A list has no positions to speak of, but they say how much a gap leaves out.
    if (!this.#isList || this.#room.atLeast("gaps", Number(this.#columns.some((c) => c.isGap)))) {
      const numbered = this.#isList ? this.#columns : all;
      shapes.push(...numbered.filter((c) => !c.isGap).map((c) => this.#number(c, height + 9)));
      height += 13;
    }
    height += 4;
    for (const claim of claims) {
      const lane = drawClaim(claim, this.#toneOf(claim), this.#columns, height, this.#width);
      shapes.push(...lane.shapes);
      width = Math.max(width, lane.width);
      height += lane.height;
    }
    return { shapes, width, height };
  }

  #toneOf(claim: CellClaim): string {
    return claim.holds ? this.#room.toneOf(claim) : "false";
  }

  #number({ from, left, right }: Placed, y: number): Shape {
    const text = widthOf(String(from), INDEX) > this.#box + 8 ? "…" : String(from);
    return label("index", (left + right) / 2, y, text);
  }

  #row(top: number): Sheet {
    const row = this.#rows[0] ?? { at: 0, length: 0, cells: [] };
    const cells = this.#cellsOf(row, top);
    if (this.#isList) return this.#list(cells, top);
    const isBare = this.#columns.length + this.#beyond.length === 0;
    if (isBare) cells.push(label("remark", 0, top + HEIGHT / 2, "empty"));
    return { shapes: cells, width: isBare ? 32 : 0, height: HEIGHT };
  }

  #list(cells: Shape[], top: number): Sheet {
    const { kind } = this.#figure;
    const { end } = rowsOf(this.#figure);
    const y = top + HEIGHT / 2;
    const last = this.#beyond.find((c) => c.from === this.#length);
    const target = end?.kind === "again" && this.#columns.find((c) => c.from <= end.same && end.same < c.to);
    const linked = target || (kind === "chain" && !end) ? this.#columns.slice(0, -1) : this.#columns;
    const shapes = linked.flatMap(({ right }) => [
      path("link", `M${right} ${y}h${LINK - 5}`),
      path("link-head", `M${right + LINK - 6} ${y - 3}v6l5-3z`),
    ]);
    shapes.push(...cells);
    if (!last || (kind === "chain" && !end)) return { shapes, width: 0, height: HEIGHT };
    if (target) {
      const [x, foot] = [(target.left + target.right) / 2, top + HEIGHT];
      const loop = `M${last.left - LINK} ${y}h5q5 0 5 5V${foot + 7}q0 5-5 5H${x + 5}q-5 0-5-5`;
      shapes.push(path("link", loop), path("link-head", `M${x - 3} ${foot + 7}h6l-3-6z`));
      return { shapes, width: 0, height: HEIGHT + 13 };
    }
    const text = end?.kind === "more" ? "…" : draw.shorten(end?.text ?? "[]", NAME, this.#width - last.left - 4);
    const wide = Math.max(widthOf(text, NAME) + 4, Math.min(this.#box, HEIGHT));
    shapes.push(label("end", last.left + wide / 2, y, text));
    return { shapes, width: last.left + wide, height: HEIGHT };
  }

  #grid(top: number): Sheet {
    const { height = 0, pointers = [], marks = [] } = this.#figure;
    const known = new Set(this.#rows.map((row) => row.at));
    const outside = [
      ...new Set([...pointers.filter((p) => p.isRow).map((p) => p.at), ...marks.map((m) => m.row)]),
    ].filter((at) => at < 0 || at >= height);
    const lines = [
      ...columnsOf(known, height, known),
      ...outside.map((at) => ({ from: at, to: at + 1, isGap: false })),
    ];
    lines.sort((a, b) => a.from - b.from);
    const shapes = lines.flatMap(({ from, isGap }, i) => {
      const y = top + i * GRID_HEIGHT;
      const middle = y + GRID_HEIGHT / 2;
      if (isGap) return [label("gap", this.#gutter + this.#box / 2, middle, "⋮")];
      const row = this.#rows.find(({ at }) => at === from);
      const names = this.#rowNames(from);
      const tip = this.#gutter - this.#numberWidth() + 2;
      const arrow = [label("beside", tip - 10, middle, names), path("head", `M${tip - 6} ${middle - 3.5}v7l5.5-3.5z`)];
      const remark = row ? "empty" : "no such row";
      if (!row && marks.some((m) => m.row === from)) {
        this.#pins.push(shape("g", { "data-marked": "outside" }, draw.badge("outside", this.#gutter + 72, middle)));
      }
      return [
        label("index beside", this.#gutter - 5, middle, draw.shorten(String(from), INDEX, this.#numberWidth() - 8)),
        ...(names ? [shape("g", { class: "pointer" }, ...arrow)] : []),
        ...(row ? this.#cellsOf(row, y) : []),
        ...(row?.length ? [] : [label("remark", this.#gutter + 4, middle, remark)]),
      ];
    });
    if (lines.length === 0) shapes.push(label("remark", 0, top + GRID_HEIGHT / 2, "empty"));
    return { shapes, width: this.#gutter + 78, height: Math.max(lines.length, 1) * GRID_HEIGHT };
  }

  #cellsOf(row: Row, top: number): Shape[] {
    const { kind, marks = [] } = this.#figure;
    return [...this.#columns, ...this.#beyond].flatMap((column) => {
      const mark = draw.strongest(marks.filter((m) => m.row === row.at && m.at === column.from));
      const isInside = column.from >= 0 && column.from < row.length;
      const isEnd = this.#isList && column.from === row.length;
      return isInside || mark || (kind !== "grid" && !isEnd) ? this.#cell(row, column, top, mark, isInside) : [];
    });
  }

  #cell(row: Row, column: Placed, y: number, mark: string, isInside: boolean): Shape[] {
    const { left, right, from, isGap } = column;
    const { claims = [] } = this.#figure;
    const height = this.#height;
    const frame = { x: left, y, width: this.#box, height, rx: this.#isList ? 5 : 0 };
    const over = isInside ? claims.filter((claim) => namesOver(claim, column, row.at).length > 0) : [];
    const shades = over.map((claim, i) => {
      const band = { y: y + (i * height) / over.length, height: height / over.length };
      const className = `shade${claim.stale ? " stale" : ""}`;
      return shape("rect", { ...frame, ...band, class: className, "data-tone": this.#toneOf(claim) });
    });
    const text = isGap ? "⋯" : (row.cells.find((cell) => cell.at === from)?.text ?? "");
    const shown = draw.shorten(text, VALUE, this.#box - 6);
    const middle = (left + right) / 2;
    const isMarked = mark !== "" && mark !== "read";
    const pin = shape("g", { "data-marked": mark }, draw.badge(mark, right - 2, y + 1));
    const cell = shape(
      "g",
      { class: isInside ? "cell" : "cell ghost", "data-at": isGap ? "" : from, "data-marked": mark },
      shown !== text && shape("title", {}, text),
      shape("rect", { ...frame, class: "ground" }),
      ...shades,
      isGap
        ? !this.#isList && path("elision", `M${left} ${y}H${right}m0 ${height}H${left}`)
        : shape("rect", { ...frame, class: "border" }),
      label(isGap ? "gap" : "value", middle, y + height / 2, shown),
      mark === "read" && path("underline", `M${left + 6} ${y + height - 4}H${right - 6}`),
    );
    if (!isMarked) return [cell];
    this.#marked.push(cell);
    this.#pins.push(pin);
    return [];
  }
}
