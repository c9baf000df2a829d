// "Why?": a function's proofs, fetched when the reader asks, and unfolded as far as they ask.

import { button, type Child, code, describeError, element, fill, message, plural } from "../dom";
import type { Explanation, FunctionReport, Obligation } from "../engine/report";
import { aside, type GoTo, lineLink } from "./details";

export interface ProofContext {
  goTo: GoTo;
  /** Verifies one function again, this time with every step of its proofs. */
  explain(name: string): Promise<FunctionReport | undefined>;
  /** What each open "Why?" shows, by function. It outlives a report, so that typing doesn't close or empty them. */
  explained: Map<string, HTMLElement>;
}

/** A longer list of steps shows this many at first, and ten times as many at each press. */
const FIRST_STEPS = 30;
/** A proof with no more steps than this is shown unfolded. */
const SHORT_PROOF = 12;

/** Proofs are asked for only when the reader opens one, since most never are. */
export function whyView(context: ProofContext, f: FunctionReport): HTMLElement {
  const title = f.status === "refuted" ? "What still holds?" : "Why?";
  const older = context.explained.get(f.name);
  const body = older
    ? element("div", { "data-stale": "" }, [...older.childNodes])
    : element("div", {}, aside("Fetching the proof…"));
  if (older) context.explained.set(f.name, body);
  const details = element("details", { class: "why" }, element("summary", {}, title), body);
  details.open = older !== undefined;
  let fetched = false;
  details.addEventListener("toggle", async () => {
    if (details.open) context.explained.set(f.name, body);
    else context.explained.delete(f.name);
    if (!details.open || fetched) return;
    const isOutdated = () => details.closest("[data-stale]") !== null;
    if (isOutdated()) {
      if (!older) fill(body, aside("No proof to show: the text has changed."));
      return;
    }
    try {
      const { why, obligations } = (await context.explain(f.name)) ?? f;
      const shown = obligations.filter((o) => o.status !== "proved" || o.why);
      const routine = obligations.length - shown.length;
      fill(
        body,
        why && proofView(why),
        shown.map((o) => obligationView(context.goTo, o)),
        routine > 0 && aside(`Proved at once: ${plural(routine, "routine check")} (calls, divisors, indexes)`),
      );
      body.removeAttribute("data-stale");
      fetched = true;
    } catch (error) {
      if (!isOutdated()) fill(body, aside(`No proof to show: ${describeError(error)}.`));
    }
  });
  return details;
}

function obligationView(goTo: GoTo, o: Obligation): HTMLElement {
  const kind = o.callee ? `${o.kind} (${o.callee})` : o.kind;
  return element(
    "div",
    { class: "obligation" },
    element("p", { "data-mark": o.status }, `${kind} `, code(o.condition), ` is ${o.status} `, lineLink(goTo, o)),
    o.reason && element("p", { class: "aside" }, message(o.reason)),
    o.why && proofView(o.why),
  );
}

/** A step, and the deeper ones that follow it. */
interface Branch {
  text: string;
  inner: Branch[];
  /** How many steps lie under it, at any depth. */
  size: number;
}

function treeOf(steps: Explanation["steps"]): Branch[] {
  const top: Branch[] = [];
  const path: { depth: number; branch: Branch }[] = [];
  for (const { depth, text } of steps) {
    while ((path.at(-1)?.depth ?? -1) >= depth) path.pop();
    const branch = { text, inner: [], size: 0 };
    (path.at(-1)?.branch.inner ?? top).push(branch);
    for (const outer of path) outer.branch.size++;
    path.push({ depth, branch });
  }
  return top;
}

function proofView({ assumptions, steps }: Explanation): HTMLElement {
  const list = element(
    "ol",
    { class: "proof" },
    assumptions.map((assumption) => element("li", {}, aside("given "), message(assumption))),
  );
  addSteps(list, treeOf(steps), FIRST_STEPS, steps.length <= SHORT_PROOF);
  return list;
}

/** Adds some steps to a list, before `end` if that is given, and a button for the rest. */
function addSteps(list: HTMLElement, branches: Branch[], count: number, isOpen: boolean, end?: HTMLElement): void {
  const items = branches.slice(0, count).map((branch) => element("li", {}, branchView(branch, isOpen)));
  for (const item of items) list.insertBefore(item, end ?? null);
  if (end && items[0]) {
    items[0].tabIndex = -1;
    items[0].focus({ preventScroll: true }); // the button is about to go
  }
  const rest = branches.slice(count);
  if (rest.length > 0) {
    const showMore = () => addSteps(list, rest, 10 * count, isOpen, more);
    const more = element(
      "li",
      {},
      button("link", showMore, `Show ${plural(Math.min(rest.length, 10 * count), "more step")}`),
    );
    list.insertBefore(more, end ?? null);
  }
  end?.remove();
}

/** What is folded is laid out only when it is opened, so a proof of any length costs what is read of it. */
function branchView({ text, inner, size }: Branch, isOpen: boolean): Child {
  if (inner.length === 0) return message(text);
  const list = element("ol", { class: "proof" });
  const summary = element("summary", {}, message(text), " ", element("span", { class: "aside" }, plural(size, "step")));
  const details = element("details", {}, summary, list);
  const layOut = () => addSteps(list, inner, FIRST_STEPS, size <= SHORT_PROOF);
  details.open = isOpen;
  if (isOpen) layOut();
  else details.addEventListener("toggle", layOut, { once: true });
  return details;
}
