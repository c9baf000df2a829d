// A proof as a tree of cases that folds. It is nested lists of sentences, and so is its own text form.

import { button, type Child, element, message, plural } from "../dom";
import type { Explanation } from "../engine/report";

/** A longer list of steps shows this many at first, and ten times as many at each press. */
const FIRST_STEPS = 30;
/** A proof with no more steps than this is shown unfolded. */
const SHORT_PROOF = 12;
/** An induction with no more cases than this shows them all at first, each with its own steps folded. */
const FEW_CASES = 24;
/** A longer proof is unfolded only piece by piece. */
const MOST_AT_ONCE = 300;

/** A step, and the deeper ones that follow it. */
interface Branch {
  text: string;
  role: string;
  inner: Branch[];
  /** How many steps lie under it, at any depth, and how many of those are cases. */
  size: number;
  cases: number;
  usesHypothesis: boolean;
  /** Whether it is, or is inside, a case of an induction. */
  isInInduction: boolean;
  /** Whether it is one of the cases that an induction splits into at once. */
  isMainCase: boolean;
}

function treeOf(steps: Explanation["steps"]): Branch[] {
  const top: Branch[] = [];
  const path: { depth: number; branch: Branch }[] = [];
  let inductionDepth = -1;
  for (const { depth, text, role = "" } of steps) {
    while ((path.at(-1)?.depth ?? -1) >= depth) path.pop();
    if (role === "induction") inductionDepth = depth;
    else if (depth < inductionDepth) inductionDepth = -1;
    const place = { isInInduction: inductionDepth >= 0, isMainCase: depth === inductionDepth };
    const branch = { text, role, inner: [], size: 0, cases: 0, usesHypothesis: false, ...place };
    (path.at(-1)?.branch.inner ?? top).push(branch);
    for (const { branch: outer } of path) {
      outer.size++;
      outer.cases += Number(role === "case");
      outer.usesHypothesis ||= role === "hypothesis";
    }
    path.push({ depth, branch });
  }
  return top;
}

/** Which branches start unfolded. */
type Opens = (branch: Branch) => boolean;

export function proofView({ assumptions, steps }: Explanation): HTMLElement {
  const tree = treeOf(steps);
  const cases = steps.filter(({ role }) => role === "case").length;
  const isInduction = steps.some(({ role }) => role === "induction");
  const list = element("ol", { class: "proof" });
  const layOut = (opens: Opens, count: number) => {
    const given = (text: string) => element("li", {}, element("span", { class: "aside" }, "given "), message(text));
    list.replaceChildren(...assumptions.map(given));
    addSteps(list, tree, count, opens);
  };
  const outline: Opens = (branch) => cases <= FEW_CASES && isInduction && branch.cases > 0;
  const isShort = steps.length <= SHORT_PROOF;
  layOut(isShort ? () => true : outline, FIRST_STEPS);
  if (isShort || cases === 0 || steps.length > MOST_AT_ONCE || !list.querySelector("details")) return list;
  let isUnfolded = false;
  const toggle = button("link", () => {
    isUnfolded = !isUnfolded;
    layOut(isUnfolded ? () => true : outline, isUnfolded ? MOST_AT_ONCE : FIRST_STEPS);
    toggle.textContent = isUnfolded ? "Fold the cases" : "Unfold every case";
  });
  toggle.textContent = "Unfold every case";
  return element("div", {}, element("p", { class: "unfolding" }, toggle), list);
}

/** Adds some steps to a list, before `end` if that is given, and a button for the rest. */
function addSteps(list: HTMLElement, branches: Branch[], count: number, opens: Opens, end?: HTMLElement): void {
  const items = branches
    .slice(0, count)
    .map((branch) => element("li", branch.role ? { "data-role": branch.role } : {}, branchView(branch, count, opens)));
  for (const item of items) list.insertBefore(item, end ?? null);
  if (end && items[0]) {
    items[0].tabIndex = -1;
    items[0].focus({ preventScroll: true }); // the button is about to go
  }
  const rest = branches.slice(count);
  if (rest.length > 0) {
    const showMore = () => addSteps(list, rest, 10 * count, opens, more);
    const more = element(
      "li",
      {},
      button("link", showMore, `Show ${plural(Math.min(rest.length, 10 * count), "more step")}`),
    );
    list.insertBefore(more, end ?? null);
  }
  end?.remove();
}

function partView({ role, isInInduction, isMainCase, usesHypothesis }: Branch): Child {
  if (role !== "case" || !isInInduction || !(usesHypothesis || isMainCase)) return undefined;
  const name = !usesHypothesis ? "base case" : isMainCase ? "inductive step" : "uses the hypothesis";
  return [" ", element("span", { class: usesHypothesis ? "part inductive" : "part" }, name)];
}

/** What is folded is laid out only when it is opened, so a proof of any length costs what is read of it. */
function branchView(branch: Branch, count: number, opens: Opens): Child {
  const { text, role, inner, size } = branch;
  const attributes: Record<string, string> = role === "case" ? { class: "case" } : {};
  if (inner.length === 0) return element("span", attributes, message(text));
  const list = element("ol", { class: "proof" });
  const heading = message(role === "case" ? text.replace(/:$/, "") : text);
  const steps = element("span", { class: "aside size" }, plural(size, "step"));
  const details = element("details", {}, element("summary", attributes, heading, partView(branch), " ", steps), list);
  details.open = opens(branch);
  if (details.open) addSteps(list, inner, count, opens);
  else {
    const layOut = () => addSteps(list, inner, FIRST_STEPS, size <= SHORT_PROOF ? () => true : opens);
    details.addEventListener("toggle", layOut, { once: true });
  }
  return details;
}
