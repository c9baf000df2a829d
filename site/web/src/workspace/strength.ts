// Measures a program's contracts, a few changes at a time, and shows the findings as they come.

import { button, describeError, element, part, plural } from "../dom";
import { Connection } from "../engine/connection";
import { newSession, type StrengthReport, type Survivor } from "../engine/operations";
import { diagnosticView } from "./details";
import type { SourceFile } from "./project";
import { FunctionFindings } from "./survivors";
import { reveal, type Tools } from "./tools";
import type { PanelContext } from "./verdicts";

/** About how long the engine works between reports. */
const SLICE_MS = 100;

/** Starts a study of the workspace's text. The signal is aborted when that changes, with the change as its reason. */
export function measureStrength(
  tools: Tools,
  file: SourceFile,
  context: PanelContext,
  signal: AbortSignal,
): Promise<void> {
  return new Study(tools, file, context, signal).start();
}

class Study {
  readonly #tools: Tools;
  readonly #file: SourceFile;
  readonly #context: PanelContext;
  readonly #outdated: AbortSignal;
  readonly #cancelled = new AbortController();
  readonly #progress = element("progress", { "aria-label": "Changes tried" });
  readonly #cancel = button("small", () => this.#cancelled.abort(), "Cancel");
  readonly #summary = element("p", { class: "reason" }, "Planning changes to the code…");
  readonly #findings: FunctionFindings[] = [];
  readonly #node: HTMLElement;
  readonly #source: string;

  constructor(tools: Tools, file: SourceFile, context: PanelContext, outdated: AbortSignal) {
    this.#tools = tools;
    this.#file = file;
    this.#context = context;
    this.#outdated = outdated;
    this.#source = file.text;
    const close = button("quiet close", () => this.#close(), "×");
    close.setAttribute("aria-label", "Close the strength report");
    const change = element("span");
    const title = tools.sources.project.hasSeveral ? `Contract strength of ${file.path}` : "Contract strength";
    const again = button("link", () => this.#opener()?.click(), "Measure again");
    this.#node = element(
      "div",
      { class: "strength", role: "group", "aria-label": "Contract strength", tabindex: "-1" },
      element("div", { class: "panel-head" }, element("span", { class: "run-title" }, title), close),
      element("p", { class: "aside stale-only" }, change, " since this was measured. ", again),
      element("div", { class: "strength-progress" }, this.#progress, this.#cancel),
      this.#summary,
    );
    outdated.addEventListener("abort", () => {
      change.textContent = String(outdated.reason);
      this.#node.setAttribute("data-stale", "");
      // The verdicts on the new text matter more now.
      part(tools.root, "verdicts").after(part(tools.root, "strength"));
    });
  }

  async start(): Promise<void> {
    const { root, status } = this.#tools;
    part(root, "verdicts").before(part(root, "strength"));
    part(root, "strength").replaceChildren(this.#node);
    this.#node.focus({ preventScroll: true });
    reveal(this.#node);
    const signal = AbortSignal.any([this.#outdated, this.#cancelled.signal]);
    // With a worker of its own, a study holds up no verdict, and cancelling it costs nothing else.
    const connection = new Connection();
    const request = this.#tools.request(this.#file);
    const session = newSession();
    let report: StrengthReport | undefined;
    try {
      for (let count = 0; !report || report.done < report.total; ) {
        const began = performance.now();
        [report] = (await connection.call("strength", request, { signal }, { session, count })).files;
        count = performance.now() - began < SLICE_MS ? count + 1 : 1;
        this.#show(report);
      }
      this.#summary.textContent = conclusion(report);
    } catch (error) {
      const why = signal.aborted ? "Cancelled" : `Stopped, since ${describeError(error)},`;
      this.#summary.textContent = report ? `${why} after ${tally(report)}.` : `${why} before any change was tried.`;
    } finally {
      connection.close();
    }
    const errors = report?.diagnostics.filter((d) => d.severity === "error") ?? [];
    this.#summary.after(...errors.map((error) => diagnosticView(this.#context.goTo, error)));
    if (document.activeElement === this.#cancel) this.#node.focus();
    this.#progress.parentElement?.remove();
    this.#revealFindings();
    if (!this.#outdated.aborted) status.announce(`Contract strength. ${this.#summary.textContent}`);
  }

  #show(report: StrengthReport): void {
    const hadSurvivors = this.#node.querySelector(".survivors li") !== null;
    this.#progress.max = Math.max(report.total, 1);
    this.#progress.value = report.done;
    this.#summary.textContent = `Tried ${tally(report)}.`;
    const context = { goTo: this.#context.goTo, run: this.#context.run, apply: (s: Survivor) => this.#apply(s) };
    report.functions.forEach((f, i) => {
      const findings = this.#findings[i] ?? new FunctionFindings(context, f);
      if (!this.#findings[i]) this.#node.append(findings.node);
      this.#findings[i] = findings;
      findings.update(f, report.done === report.total);
    });
    if (!hadSurvivors && totals(report).survived > 0) this.#revealFindings();
  }

  /** On a phone the panel grows off the screen. A reader who has turned to something else is left there. */
  #revealFindings(): void {
    if (document.activeElement !== this.#node) return;
    this.#node.scrollIntoView({ block: "nearest" });
    reveal(this.#node);
  }

  /** A change has its place only in the text that was measured. */
  #apply(survivor: Survivor): void {
    if (this.#file.text === this.#source) {
      this.#context.apply({ changes: [{ ...survivor, text: survivor.replacement }] });
    } else {
      this.#tools.status.say("The program has changed, so this change no longer fits. Undo, or measure again.");
    }
  }

  #close(): void {
    this.#cancelled.abort();
    this.#node.remove();
    this.#opener()?.focus();
  }

  #opener(): HTMLElement | null {
    return this.#tools.root.querySelector('[data-action="strength"]');
  }
}

function totals({ functions }: StrengthReport): { caught: number; survived: number } {
  return {
    caught: functions.reduce((sum, f) => sum + f.caught, 0),
    survived: functions.reduce((sum, f) => sum + f.survivors.length, 0),
  };
}

function tally(report: StrengthReport): string {
  const { caught, survived } = totals(report);
  return `${report.done} of ${plural(report.total, "change")}: ${plural(survived, "survivor")}, ${caught} caught`;
}

function conclusion(report: StrengthReport): string {
  const { caught, survived } = totals(report);
  if (survived > 0) {
    return `The contracts let through ${plural(survived, "change")} to the code, and caught ${caught}. To catch a survivor, promise something that its result breaks.`;
  }
  if (caught > 0) return `The contracts caught ${plural(caught, "change")} to the code, and let none through.`;
  if (report.total > 0) return "No change made a difference that could be seen.";
  const failing = report.functions.filter((f) => f.status === "refuted").map((f) => f.name);
  if (failing.length > 0) {
    return `Strength is measured on code that meets its contract. Mend ${new Intl.ListFormat("en").format(failing)} first.`;
  }
  if (report.diagnostics.some((d) => d.severity === "error")) return "Mend the program's errors first.";
  const hasContract = report.functions.some((f) => f.status !== "uncontracted");
  return hasContract
    ? "No function could be measured."
    : "There is no contract to measure. Give a function an ensures.";
}
