// What a link to a workspace holds.

import { joinCall, splitCall } from "../engine/calls";
import { counterexamples, type FileReport } from "../engine/report";
import type { Permalink } from "../permalink";
import type { Settings } from "./inputs";
import type { Project, SourceFile } from "./project";
import type { RunOrder } from "./runner";

/** A longer recording is left out of a link, whose seed, input and files make it again. */
const LONGEST_RECORDING = 200_000;

export interface Showing {
  project: Project;
  settings: Settings;
  /** The open file's comes first. */
  reports: [SourceFile, FileReport][];
  run?: RunOrder;
  recording?: string;
}

/** The program, and whatever will show the same thing again: the last run, else a counterexample. */
export function linkTo({ project, settings, reports, run: last, recording }: Showing): Permalink {
  const run = last && last.action !== "test" ? { ...last, action: last.action } : undefined;
  const from = (file: SourceFile) => ({ ...project.programOf(file), ...settings });
  const found = reports.flatMap(([file, { functions }]) =>
    functions.flatMap((f) => counterexamples(f).map((c) => ({ ...c, name: f.name, origin: file }))),
  );
  const chosen = run
    ? found.find((c) => c.origin === run.file && c.call === run.call && c.tape === run.tape)
    : found[0];
  if (chosen) {
    const parts = { function: chosen.name, args: chosen.args.map((arg) => arg.value) };
    // The two differ when one array is passed twice, which only the call's own text says.
    const call = joinCall(parts) === chosen.call ? parts : splitCall(chosen.call);
    return { ...from(chosen.origin), action: "verify", ...call, tape: chosen.tape };
  }
  const call = run?.call === undefined ? {} : splitCall(run.call);
  if (!run || !call) return { ...from(project.main), action: "verify" };
  const tape = run.tape ?? (recording && recording.length <= LONGEST_RECORDING ? recording : undefined);
  return { ...from(run.file), action: run.action, seed: settings.seed ?? run.seed, ...call, tape };
}
