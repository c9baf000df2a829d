// Reads a program out of a host's markup.

import { plainPath } from "../files";
import type { Order } from "./messages";

/** What a Markdown renderer or a highlighter may wrap code in. */
const WRAPPERS = "pre, code, span, div, br";
const WRAPPER_ATTRIBUTE = /^(class|style|id|lang|tabindex|translate|data-.+)$/;

function isWrapper(element: Element): boolean {
  return element.matches(WRAPPERS) && element.getAttributeNames().every((name) => WRAPPER_ATTRIBUTE.test(name));
}

/** Verifying what is left of a program that HTML has eaten into would give a verdict on another program. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return "";
  if (!isWrapper(node)) {
    throw new Error(
      `HTML took “<${node.localName}” in this program for a tag. ` +
        'Write the < as &lt; or put the program in <script type="text/plain">.',
    );
  }
  return node.localName === "br" ? "\n" : Array.from(node.childNodes, textOf).join("");
}

/** Drops the blank lines at both ends, and the indentation that all lines share. */
function dedent(text: string): string {
  const lines = text.trimEnd().split(/\r?\n/);
  const indents = lines.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length);
  // A first line that follows the opening tag has lost its indentation.
  const followsTag = /^\S/.test(text) && /\n[ \t]+$/.test(text) && indents.length > 1;
  const shared = indents.slice(followsTag ? 1 : 0).reduce((a, b) => Math.min(a, b), Infinity);
  const kept = lines.map((line, i) => (followsTag && i === 0 ? line : line.slice(shared)));
  return kept.join("\n").replace(/^\s*\n/, "");
}

/** The first script is the file to open on, and each further one a file that it can import. */
function filesIn(first: Element, others: Element[]): Pick<Order, "source" | "path" | "modules"> {
  const pathOf = (script: Element) => plainPath(script.getAttribute("data-path") ?? "");
  const paths = new Set([first, ...others].map(pathOf));
  if (paths.size <= others.length || !others.every(pathOf)) {
    throw new Error('Each of a program\'s files needs a path of its own, as in data-path="lib/util.ig".');
  }
  const modules = others.map((script) => [pathOf(script), dedent(script.textContent ?? "")]);
  return {
    source: dedent(first.textContent ?? ""),
    path: pathOf(first) || undefined,
    modules: others.length > 0 ? Object.fromEntries(modules) : undefined,
  };
}

export function programIn(host: Element): Pick<Order, "source" | "path" | "modules"> {
  const [first, ...others] = host.querySelectorAll(':scope > script[type="text/plain"]');
  if (first) return filesIn(first, others);
  const only = host.children.length === 1 ? host.querySelector(":scope > pre") : null;
  const pieces = Array.from(host.childNodes).filter((node) => !only || node === only || node.textContent?.trim());
  return { source: dedent(pieces.map(textOf).join("")) };
}
