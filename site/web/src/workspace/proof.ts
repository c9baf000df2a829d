// "Why?": a function's proofs, fetched when the reader asks, and unfolded as far as they ask.

import { code, describeError, element, fill, message, plural } from "../dom";
import type { FunctionReport, Obligation } from "../engine/report";
import { proofView } from "../pictures/cases";
import { aside, type GoTo, lineLink } from "./details";

export interface ProofContext {
  goTo: GoTo;
  /** Verifies one function again, this time with every step of its proofs. */
  explain(name: string): Promise<FunctionReport | undefined>;
  /** What each open "Why?" shows, by function. It outlives a report, so that typing doesn't close or empty them. */
  explained: Map<string, HTMLElement>;
}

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
