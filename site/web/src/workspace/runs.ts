// What a run or a replay did.

import { button, type Child, code, download, element, message, plural } from "../dom";
import type { ReplayResult, RunResult, Status } from "../engine/report";
import { diagnosticView, diffView, eventList, type GoTo, stepButton, violationRows } from "./details";
import { TAPE_FILE } from "./tape";

/** Laying out more text than this would stall the page. */
const MOST_OUTPUT = 100_000;
const LONGEST_COMPARED = 500;

/** What a run's card needs from its workspace. */
export interface RunContext {
  goTo: GoTo;
  /** Unset for `main`. */
  call?: string;
  isFromTape: boolean;
  stepThrough(): void;
  editTape(tape: string): void;
}

export interface RunView {
  node: HTMLElement;
  /** The outcome in words, for a screen reader. */
  spoken: string;
}

function outputView(text: string | undefined, label: string): Child {
  if (!text) return undefined;
  return [
    element("pre", { class: "output", role: "group", "aria-label": label, tabindex: "0" }, text.slice(0, MOST_OUTPUT)),
    text.length > MOST_OUTPUT &&
      element("p", { class: "aside" }, `${plural(text.length - MOST_OUTPUT, "more character")} not shown`),
  ];
}

function runBody(goTo: GoTo, run: RunResult): Child {
  return [
    run.end === "rejected" && run.diagnostics.map((diagnostic) => diagnosticView(goTo, diagnostic)),
    outputView(run.output, "Output"),
    outputView(run.errorOutput, "Error output"),
    run.value && element("p", { class: "reason" }, "Returned ", code(run.value)),
    run.violation && element("dl", { class: "counterexample" }, violationRows(goTo, run.violation, false)),
  ];
}

function card(context: RunContext, verb: string, run: RunResult, badge: Badge, body: Child, ...actions: Child[]) {
  const { call, isFromTape } = context;
  const title = [verb, call && [" of ", code(call)], isFromTape && " from a tape"];
  const head = element(
    "div",
    { class: "verdict-head" },
    element("span", { class: "run-title" }, title),
    " ",
    element("span", { class: "badge" }, badge.outcome),
  );
  const node = element(
    "div",
    { class: "run", "data-mark": badge.mark },
    head,
    element("p", { class: "aside stale-only" }),
    body,
    run.end !== "rejected" && element("p", { class: "actions" }, stepButton(context.stepThrough), actions),
  );
  const error = run.diagnostics.find((d) => d.severity === "error");
  const detail = run.end === "rejected" ? error?.message : (run.violation?.message ?? run.value);
  return { node, spoken: `${head.firstChild?.textContent}: ${badge.outcome.toLowerCase()}. ${detail ?? ""}`.trim() };
}

interface Badge {
  outcome: string;
  mark: Status;
}

/** Whether a call broke its own `requires`, which says nothing against the function. */
function isInvalid({ violation }: RunResult, call?: string): boolean {
  return call !== undefined && violation?.kind === "requires" && violation.route.length === 1;
}

function badgeOf(run: RunResult, call?: string): Badge {
  if (run.end === "returned") return { outcome: "FINISHED", mark: "proved" };
  if (run.end === "exited") return { outcome: `EXITED (${run.exitCode})`, mark: run.exitCode ? "refuted" : "proved" };
  if (run.end === "rejected") return { outcome: "NOT RUN", mark: "refuted" };
  if (isInvalid(run, call)) return { outcome: "INVALID INPUT", mark: "vacuous" };
  return { outcome: run.violation?.kind === "tape" ? "DIVERGED" : "STOPPED", mark: "refuted" };
}

/** How a run ended, in a line. */
function ending(run: RunResult): string {
  if (run.violation) return `stopped: ${run.violation.message}`;
  return run.end === "exited" ? `exited with ${run.exitCode}` : `returned ${run.value ?? ""}`.trim();
}

/** What editing a tape has changed: the first line of output that differs, and the ending. */
function effectOfEdit(unedited: RunResult, run: RunResult): Child {
  if (unedited.end === "rejected" || unedited.violation?.kind === "tape") return undefined;
  const linesOf = ({ output, errorOutput = "" }: RunResult) => (output + errorOutput).split("\n");
  const [before, after] = [linesOf(unedited), linesOf(run)];
  const at = (before.length > after.length ? before : after).findIndex((_, i) => before[i] !== after[i]);
  const shown = (lines: string[]) => lines[at]?.slice(0, LONGEST_COMPARED) || "(nothing)";
  const endsAlike = ending(unedited) === ending(run);
  const say = (text: string) => element("p", { class: "reason" }, text);
  return element(
    "div",
    { class: "tape-effect" },
    at < 0 && endsAlike && say("With the tape as it was recorded, the run prints and ends just the same."),
    at >= 0 && [
      say(`Your edit to the tape first changes line ${at + 1} of the output:`),
      diffView(shown(before), shown(after)),
    ],
    !endsAlike && [say("Your edit to the tape changes how the run ends:"), diffView(ending(unedited), ending(run))],
  );
}

/** `unedited` is the same run from the tape as it was before the reader edited it. */
export function runView(context: RunContext, run: RunResult, unedited?: RunResult): RunView {
  const { goTo, call } = context;
  return card(context, "Run", run, badgeOf(run, call), [
    isInvalid(run, call) && element("p", { class: "reason" }, "The contract promises nothing about this input."),
    runBody(goTo, run),
    unedited && effectOfEdit(unedited, run),
  ]);
}

export function replayView(context: RunContext, replay: ReplayResult): RunView {
  const { goTo } = context;
  const { run, identical, tape } = replay;
  // A run that left its tape repeats well enough, but is not the run that was asked for.
  if (run.end === "rejected" || run.violation?.kind === "tape") {
    return card(context, "Replay", run, badgeOf(run), runBody(goTo, run));
  }
  const total = replay.counts.reduce((sum, { count }) => sum + count, 0);
  const kinds = replay.counts.map(({ kind, count }) => `${count} ${kind}`).join(", ");
  const recorded = `Recorded ${plural(total, "event")}${kinds && ` (${kinds})`}. `;
  // A failure that repeats is still a failure.
  const { outcome, mark } = badgeOf(run, context.call);
  const repeated = { outcome: mark === "proved" ? "IDENTICAL" : `${outcome}, IDENTICAL`, mark };
  const comparison = identical ? "A second run, from the recording, did just the same." : replay.difference;
  return card(
    context,
    "Replay",
    run,
    identical ? repeated : { outcome: "DIVERGED", mark: "refuted" },
    [
      element("p", { class: "reason" }, recorded, message(comparison ?? "")),
      runBody(goTo, run),
      total > 0 && element("details", {}, element("summary", {}, "The recording"), eventList(goTo, replay.events)),
    ],
    button("small", () => context.editTape(tape), "Show tape"),
    button("small", () => download(TAPE_FILE, tape), "Save tape"),
  );
}
