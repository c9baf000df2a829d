// A picture as the engine gives it, and how one step of it goes into the page. The Go package elimination documents each field.

import { element, fill, message } from "../dom";

export interface View {
  eliminate: "x" | "y";
  left: number;
  right: number;
  bottom: number;
  top: number;
}

export interface Problem {
  line: number;
  message: string;
}

export interface Picture {
  problems?: Problem[];
  steps: string[];
  shapes: Shape[];
}

interface Shape {
  kind: string;
  path?: string;
  text?: string;
  x?: number;
  y?: number;
  first: number;
  last: number;
}

function draw({ kind, path, text = "", x = 0, y = 0 }: Shape): SVGElement {
  const drawn = document.createElementNS("http://www.w3.org/2000/svg", path ? "path" : "text");
  for (const [name, value] of Object.entries(path ? { d: path } : { x, y })) drawn.setAttribute(name, String(value));
  drawn.dataset.kind = kind;
  drawn.textContent = text;
  return drawn;
}

/** Shows the shapes of one step, and the steps up to it. */
export function showStep(svg: Element, list: Element, { shapes, steps }: Picture, step: number): void {
  fill(svg, shapes.filter(({ first, last }) => first <= step && step <= last).map(draw));
  fill(
    list,
    steps
      .slice(0, step + 1)
      .map((text, i) => element("li", i === step ? { "aria-current": "step" } : {}, message(text))),
  );
}
