// Elements are built from nodes and strings, never from markup, so a program's text stays text.

export type Child = Node | string | false | undefined | Child[];

function flatten(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child || []));
}

/** Replaces an element's children, leaving out the absent ones. */
export function fill(parent: Element, ...children: Child[]): void {
  const fragment = document.createDocumentFragment();
  for (const child of flatten(children)) fragment.append(child);
  parent.replaceChildren(fragment);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", { type: "button", class: className }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** Offers a file to save. */
export function download(name: string, contents: BlobPart, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Finds an element that the page's template always has. */
export function find<Found extends HTMLElement = HTMLElement>(root: ParentNode, selector: string): Found {
  const found = root.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function part<Found extends HTMLElement = HTMLElement>(root: ParentNode, name: string): Found {
  return find<Found>(root, `[data-part="${name}"]`);
}

/** Wires up a template's button, if this page has it. */
export function onAction(root: ParentNode, name: string, act: () => void): void {
  root.querySelector(`[data-action="${name}"]`)?.addEventListener("click", act);
}

export function code(text: string): HTMLElement {
  return element("code", {}, text);
}

/** An engine's message, with its `quoted` parts set as code. */
export function message(text: string): Child {
  return text.split(/`([^`]+)`/).map((piece, i) => (i % 2 ? code(piece) : piece));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
