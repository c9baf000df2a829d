// A tree, laid out as Reingold and Tilford do: subtrees as close as their outlines allow, and each node midway over its children.

import type { Figure, ValueNode } from "../engine/report";
import * as draw from "./sheet";
import { label, NAME, path, type Room, type Shape, type Sheet, shape, VALUE, widthOf } from "./sheet";

const LEVEL = 46;
/** A leaf that holds nothing hangs less low. */
const STUB = 30;
const RADIUS = 13;
const TAG = 16;
/** Between neighbours: the first that there is room for. */
const TIGHT = 5;
const SPACINGS = [18, 11, TIGHT];
const WIDEST = 90;

interface Vertex extends ValueNode {
  children: Vertex[];
  level: number;
  names: string;
  mark: string;
  /** Whether it, or something under it, is pointed to or marked. */
  isNeeded: boolean;
  /** Whether it is outside the part that the innermost call has. */
  isAside: boolean;
  /** Whether it is on the way down to that part. */
  isOnRoute?: boolean;
  /** From its parent. */
  shift: number;
}

function verticesOf({ nodes = [], pointers = [], marks = [], outer }: Figure): Vertex[] {
  const vertices: Vertex[] = [];
  for (const [i, node] of nodes.entries()) {
    const parent = vertices[node.parent];
    const names = pointers.filter(({ at }) => at === i).map(({ name }) => name);
    const mark = draw.strongest(marks.filter(({ at }) => at === i));
    const isNeeded = names.length > 0 || mark !== "";
    const isAside = !isNeeded && (parent ? parent.isAside : outer === true && pointers.length > 0);
    const text = node.kind === "again" ? `↩ ${nodes[node.same]?.text}` : node.text;
    const level = (parent?.level ?? -1) + 1;
    vertices.push({ ...node, text, children: [], level, names: names.join(","), mark, isNeeded, isAside, shift: 0 });
    parent?.children.push(vertices[i] as Vertex);
  }
  for (const vertex of vertices.toReversed()) {
    vertex.isNeeded ||= vertex.children.some((child) => child.isNeeded);
    vertex.isOnRoute = vertex.isAside && vertex.isNeeded;
    vertex.isAside &&= !vertex.isNeeded;
  }
  return vertices;
}

function textOf(vertex: Vertex): string {
  return draw.shorten(vertex.text, VALUE, WIDEST);
}

function halfWidth(vertex: Vertex): number {
  if (vertex.kind === "empty") return vertex.level === 0 ? widthOf(textOf(vertex), NAME) / 2 : 5;
  return vertex.kind === "more" ? 8 : Math.max(RADIUS, widthOf(textOf(vertex), VALUE) / 2 + 5);
}

/** Sets the shifts under a vertex, and gives how far each of its levels reaches to the left and to the right. */
function arrange(vertex: Vertex, apart: number): [number, number][] {
  const outline: [number, number][] = [];
  for (const child of vertex.children) {
    const own = arrange(child, apart);
    child.shift = Math.max(0, ...own.map(([left], level) => (outline[level]?.[1] ?? -Infinity) + apart - left));
    for (const [level, [left, right]] of own.entries()) {
      outline[level] = [outline[level]?.[0] ?? left + child.shift, right + child.shift];
    }
  }
  const middle = (vertex.children.at(-1)?.shift ?? 0) / 2;
  for (const child of vertex.children) child.shift -= middle;
  const half = halfWidth(vertex);
  return [[-half, half], ...outline.map(([left, right]): [number, number] => [left - middle, right - middle])];
}

/** Folds away subtrees, the deepest first, until the tree is narrow enough or all that is left is needed. */
function fit(vertices: Vertex[], root: Vertex, width: number, share: number): [number, number] {
  const extent = (apart: number): [number, number] => {
    const outline = arrange(root, apart);
    return [Math.min(...outline.map(([x]) => x)), Math.max(...outline.map(([, x]) => x))];
  };
  const within = (most: number) =>
    SPACINGS.find((apart) => extent(apart).reduce((left, right) => right - left) <= most);
  const shared = share < width ? within(share) : undefined;
  if (shared !== undefined) return extent(shared);
  for (let level = vertices.at(-1)?.level ?? 0; ; level--) {
    const apart = within(width);
    if (apart !== undefined || level === 0) return extent(apart ?? TIGHT);
    for (const vertex of vertices) {
      if (vertex.level === level && !vertex.isNeeded && vertex.kind === "node") {
        Object.assign(vertex, { kind: "more", children: [] });
      }
    }
  }
}

function drawVertex(vertex: Vertex, x: number, y: number): Shape {
  const { kind, level, mark, names, isAside, text } = vertex;
  const half = halfWidth(vertex);
  const className = `cell${isAside ? " beside-the-point" : ""}${names ? " pointed" : ""}`;
  const attributes = { class: `${className}${kind === "again" ? " ghost" : ""}`, "data-marked": mark };
  if (kind === "more") return shape("g", attributes, path("folded", `M${x} ${y - RADIUS}l8 18h-16z`));
  if (kind === "empty" && level === 0) return label("end", x, y, textOf(vertex));
  if (kind === "empty") {
    return shape("g", attributes, shape("title", {}, text), shape("rect", { class: "stub", ...square(x, y) }));
  }
  const frame = { x: x - half, y: y - RADIUS, width: 2 * half, height: 2 * RADIUS, rx: RADIUS };
  return shape(
    "g",
    attributes,
    textOf(vertex) !== text && shape("title", {}, text),
    shape("rect", { ...frame, class: "ground" }),
    shape("rect", { ...frame, class: "border" }),
    label("value", x, y, textOf(vertex)),
    draw.badge(mark, x + half - 2, y - RADIUS + 3),
  );
}

function square(x: number, y: number) {
  return { x: x - 3, y: y - 3, width: 6, height: 6, rx: 1 };
}

function drawTag(names: string, x: number, y: number): Shape {
  const text = draw.shorten(names, NAME, WIDEST);
  const half = Math.max(widthOf(text, NAME) / 2 + 3, 7);
  const centre = Math.max(x, half - draw.MARGIN);
  return shape(
    "g",
    { class: "pointer tag", "data-name": names, "data-x": x, "data-y": y },
    shape("rect", { x: centre - half, y: y - 7.5, width: 2 * half, height: 15, rx: 4 }),
    label("", centre, y, text),
  );
}

/** The tree keeps to its `share` of the width if it can do so whole. */
export function drawTree(figure: Figure, room: Room, width: number, share: number): Sheet {
  const vertices = verticesOf(figure);
  const root = vertices[0] as Vertex;
  const [left, right] = fit(vertices, root, width, share);
  const top = room.atLeast("above", root.names ? TAG : 0);
  const [edges, drawn, tags]: [Shape[], Shape[], Shape[]] = [[], [], []];
  let [height, widest] = [0, right - left];
  const visit = (vertex: Vertex, x: number, y: number) => {
    const isStub = vertex.kind === "empty" && vertex.level > 0;
    drawn.push(drawVertex(vertex, x, y));
    if (vertex.names) {
      tags.push(drawTag(vertex.names, x, isStub ? y + 13 : y - RADIUS - 9));
      widest = Math.max(widest, x + Math.min(widthOf(vertex.names, NAME), WIDEST) / 2);
    }
    height = Math.max(height, y + (isStub ? (vertex.names ? 23 : 7) : RADIUS + 4));
    for (const child of vertex.children) {
      const [childX, childY] = [x + child.shift, y + (child.kind === "empty" ? STUB : LEVEL)];
      const end = child.kind === "more" ? childY - RADIUS : childY;
      edges.push(
        path(
          child.isAside ? "link beside-the-point" : vertex.isOnRoute ? "link route" : "link",
          `M${x} ${y}L${childX} ${end}`,
        ),
      );
      visit(child, childX, childY);
    }
  };
  visit(root, -left, top + RADIUS);
  return { shapes: [...edges, ...drawn, ...tags], width: widest, height };
}
