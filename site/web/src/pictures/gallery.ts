// The pictures of a run at one step. Room is kept for the largest of the steps seen, so that nothing jumps.

import { button, element, fill } from "../dom";
import type { Figure } from "../engine/report";
import { drawCells } from "./cells";
import { badge, MARGIN, path, Room, type Sheet, shape, svgOf } from "./sheet";
import { drawTree } from "./tree";
import { type Sentence, sentenceView, spoken, wordsFor } from "./words";

/** These three are in pictures.css too. */
const TITLE = 20;
const BESIDE = 8;
const BELOW = 4;
/** No more height than this is kept empty for a step that has not been shown yet. */
const MOST_KEPT = 340;
const REMEMBERED = 512;

const KEYS: Record<string, string> = {
  read: "read",
  written: "written",
  witness: "exists",
  breaks: "breaks the clause",
  outside: "out of range",
};

/** Whether the reader last chose the text form. */
let prefersText = false;

function keyOf(figure: Figure): string {
  return `${figure.function} ${figure.kind} ${figure.name}`;
}

export class Gallery {
  readonly #figures = element("div", { class: "figures" });
  readonly #legend = element("span", { class: "legend", "aria-hidden": "true" });
  readonly #toggle = button("link", () => this.#switchForm(), "As text");
  readonly #foot = element("div", { class: "pictures-foot" }, this.#toggle, this.#legend);
  readonly node = element("div", { class: "pictures", hidden: "" }, this.#figures, this.#foot);
  readonly #marks = new Set<string>();
  #rooms = new Map<string, Room>();
  /** The figures of the latest steps to be expected, to be measured again if the width changes. */
  #expected: Figure[][] = [];
  #shown: Figure[] = [];
  #width = 0;
  #height = 0;
  #kept = 0;
  #hasTwoTrees = false;

  constructor(until: AbortSignal) {
    // Drawing changes the height, which must wait until the observer has finished.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#resize()));
    observer.observe(this.node);
    until.addEventListener("abort", () => observer.disconnect());
  }

  /** Makes room for some steps. */
  expect(steps: Figure[][]): void {
    if (!steps.some((figures) => figures.length > 0)) return;
    this.node.hidden = false;
    this.#expected = [...this.#expected, ...steps].slice(-REMEMBERED);
    const hasTwoTrees = steps.some((figures) => figures.filter(({ kind }) => kind === "tree").length > 1);
    if (hasTwoTrees && !this.#hasTwoTrees) {
      // They stand side by side, so the room that one had alone no longer counts.
      this.#hasTwoTrees = true;
      this.#rooms = new Map();
      this.#makeRoom(this.#expected);
    } else this.#makeRoom(steps);
  }

  #makeRoom(steps: Figure[][]): void {
    this.#width ||= this.#measureWidth();
    // The first passes settle what the later ones depend on: the size of a cell, and then that of a figure.
    for (let pass = 0; pass < 3; pass++) {
      for (const figures of steps) this.#height = Math.max(this.#height, this.#heightOf(figures));
    }
    for (const figure of steps.flat()) for (const { kind } of figure.marks ?? []) this.#marks.add(kind);
    const keys = Object.entries(KEYS).filter(([mark]) => this.#marks.has(mark));
    fill(
      this.#legend,
      keys.map(([mark, meaning]) => element("span", {}, keyView(mark), meaning)),
    );
    this.#keep(Math.min(this.#height, MOST_KEPT));
  }

  #keep(height: number): void {
    this.#kept = Math.max(this.#kept, height);
    this.#figures.style.minHeight = `${this.#kept / 16}rem`;
  }

  show(figures: Figure[]): void {
    this.#shown = figures;
    this.#keep(this.#heightOf(figures));
    const before = this.#pointers();
    if (this.#figures.contains(document.activeElement)) this.#toggle.focus({ preventScroll: true });
    this.#toggle.setAttribute("aria-pressed", String(prefersText));
    this.node.dataset.form = prefersText ? "text" : "pictures";
    fill(
      this.#figures,
      figures.map((figure) => (prefersText ? textView(figure) : this.#pictureView(figure))),
      figures.length === 0 && element("p", { class: "aside" }, "There is no array, list or tree here."),
    );
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [key, { node, x, y }] of this.#pointers()) {
      const old = before.get(key);
      if (!old || (old.x === x && old.y === y)) continue;
      const translate = [`${old.x - x}px ${old.y - y}px`, "0 0"];
      node.animate({ translate }, { duration: 160, easing: "ease-out" });
    }
  }

  #pointers() {
    return new Map(
      Array.from(this.#figures.querySelectorAll<SVGElement>(".pointer[data-x]"), (node) => {
        const { name, x, y = 0 } = node.dataset;
        return [`${node.closest<HTMLElement>(".picture")?.dataset.key} ${name}`, { node, x: Number(x), y: Number(y) }];
      }),
    );
  }

  #switchForm(): void {
    prefersText = !prefersText;
    this.show(this.#shown);
  }

  #measureWidth(): number {
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    return Math.floor((this.#figures.clientWidth * 16) / rem) - 2 * MARGIN - 1;
  }

  #resize(): void {
    if (this.node.hidden || this.#measureWidth() === this.#width) return;
    this.#rooms = new Map();
    this.#width = this.#height = this.#kept = 0;
    this.#makeRoom([...this.#expected, this.#shown]);
    this.show(this.#shown);
  }

  #sheetOf(figure: Figure): Sheet {
    const room = this.#rooms.get(keyOf(figure)) ?? new Room();
    this.#rooms.set(keyOf(figure), room);
    const isTree = figure.kind === "tree";
    const share = isTree && this.#hasTwoTrees ? (this.#width - 2 * MARGIN - BESIDE) / 2 : this.#width;
    const { shapes, width, height } = isTree
      ? drawTree(figure, room, this.#width, share)
      : drawCells(figure, room, this.#width);
    // A title is cut short before it may widen its picture past this.
    const title = Math.min(7.5 * spoken([titleOf(figure)]).length, share);
    return { shapes, width: room.atLeast("width", Math.max(width, title)), height: room.atLeast("height", height) };
  }

  /** Pictures stand side by side where they fit. */
  #heightOf(figures: Figure[]): number {
    let [top, line, left] = [0, 0, 0];
    for (const { width, height } of figures.map((figure) => this.#sheetOf(figure))) {
      if (left > 0 && left + width > this.#width) [top, line, left] = [top + line + BELOW, 0, 0];
      line = Math.max(line, TITLE + MARGIN + height);
      left += width + 2 * MARGIN + BESIDE;
    }
    return top + line;
  }

  #pictureView(figure: Figure): HTMLElement {
    const sheet = this.#sheetOf(figure);
    const svg = svgOf(sheet);
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", spoken(wordsFor(figure)));
    const title = element("p", { "aria-hidden": "true" }, sentenceView(titleOf(figure)));
    const picture = element("div", { class: "picture", "data-key": keyOf(figure) }, title, svg);
    picture.style.width = svg.style.width;
    if (sheet.width > this.#width + 1) {
      picture.tabIndex = 0;
      picture.role = "group";
      picture.ariaLabel = `${figure.name}, which scrolls sideways`;
    }
    return picture;
  }
}

function titleOf({ name, aliases = [], outer, function: caller }: Figure): Sentence {
  return [
    { code: [name, ...aliases].join(", ") },
    ...(aliases.length > 0 ? [" are one array"] : []),
    ...(outer ? [" in the caller ", { code: caller }] : []),
  ];
}

function textView(figure: Figure): HTMLElement {
  const sentences = wordsFor(figure).map((sentence) => element("li", {}, sentenceView(sentence)));
  return element("ul", { class: "picture-text" }, sentences);
}

function keyView(mark: string): SVGElement {
  const frame = { x: -2, y: 0, width: 13, height: 11 };
  const cell = shape(
    "g",
    { class: mark === "outside" ? "cell ghost" : "cell", "data-marked": mark },
    ...(mark === "read" ? ["ground", "border"].map((name) => shape("rect", { ...frame, class: name })) : []),
    mark === "read" ? path("underline", "M1 8h7") : badge(mark, 5, 5),
  );
  return svgOf({ shapes: [cell], width: 8, height: 16 });
}
