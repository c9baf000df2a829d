// What a link to a workspace holds.

import { joinCall, splitCall } from "../engine/calls";
import { counterexamples, type FileReport } from "../engine/report";
import type { Permalink } from "../permalink";
import type { RunOrder } from "./runner";

/** A longer recording is left out of a link, whose seed, input and files make it again. */
const LONGEST_RECORDING = 200_000;

/** Adds to a workspace's contents whatever will show the same thing again: the last run, else a counterexample. */
export function linkTo(contents: Permalink, report?: FileReport, run?: RunOrder, recording?: string): Permalink {
  const found = report?.functions.flatMap((f) => counterexamples(f).map((c) => ({ name: f.name, ...c }))) ?? [];
  const wasRun = found.find((c) => c.call === run?.call && c.tape === run.tape);
  const isPlainRun = run?.action === "run" && !run.call && !run.tape && !contents.input && !contents.files;
  const chosen = wasRun ?? (!run || isPlainRun ? found[0] : undefined);
  if (chosen) {
    const parts = { function: chosen.name, args: chosen.args.map((arg) => arg.value) };
    // The two differ when one array is passed twice, which only the call's own text says.
    const call = joinCall(parts) === chosen.call ? parts : splitCall(chosen.call);
    return { ...contents, action: "verify", ...call, tape: chosen.tape };
  }
  const call = run?.call === undefined ? {} : splitCall(run.call);
  if (!run || !call) return { ...contents, action: "verify" };
  const tape = run.tape ?? (recording && recording.length <= LONGEST_RECORDING ? recording : undefined);
  return { ...contents, action: run.action, seed: contents.seed ?? run.seed, ...call, tape };
}
