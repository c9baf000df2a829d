// The verdicts on a workspace's files, as they follow the text.

import { part } from "../dom";
import type { Progress } from "../engine/operations";
import { counterexamples, type Diagnostic, type FileReport } from "../engine/report";
import { engine } from "../engine/shared";
import { summarize, worstMark } from "../engine/wording";
import { dialectOf } from "../files";
import { Panels } from "./panels";
import type { SourceFile } from "./project";
import { Latest, type Tools } from "./tools";
import type { PanelContext } from "./verdicts";

/** In a program with no more files than this, each one's verdicts show as they are reached. */
const MOST_CHECKED_APART = 8;
const BATCH = 50;

const isError = (d: Diagnostic) => d.severity === "error";

export class Checker {
  /** To be said with the next verdicts. */
  news = "";
  readonly panels: Panels;

  readonly #tools: Tools;
  readonly #checking = new Latest();
  /** The finished reports on the present text. */
  readonly #reports = new Map<SourceFile, FileReport>();
  /** Those, and the one under way. */
  readonly #found = new Map<SourceFile, FileReport>();
  /** The functions that each file had when it was last checked. */
  readonly #names = new WeakMap<SourceFile, string[]>();

  constructor(tools: Tools, contextOf: (file: SourceFile) => PanelContext) {
    this.#tools = tools;
    this.panels = new Panels(part(tools.root, "verdicts"), contextOf);
  }

  /** Aborted once the verdicts that are shown are out of date. */
  get signal(): AbortSignal {
    return this.#checking.signal;
  }

  /** The reports on the present text, with the open file's first. */
  get reports(): [SourceFile, FileReport][] {
    return this.#inOrder().flatMap((file) => {
      const report = this.#reports.get(file);
      return report ? [[file, report] as [SourceFile, FileReport]] : [];
    });
  }

  reportOn(file: SourceFile): FileReport | undefined {
    return this.#reports.get(file);
  }

  /** Unset until every file has been checked. */
  get summary(): string | undefined {
    if (this.#nextFile()) return undefined;
    const reports = [...this.#reports.values()];
    const summary = summarize({
      diagnostics: reports.flatMap((report) => report.diagnostics),
      functions: reports.flatMap((report) => report.functions),
    });
    return reports.length > 1 ? `${summary} in ${reports.length} files` : summary;
  }

  /** The file in which to call a function: the open one, unless only another has it. */
  fileWith(isWanted: (name: string) => boolean): SourceFile {
    return this.#inOrder().find((file) => this.#names.get(file)?.some(isWanted)) ?? this.#tools.sources.current;
  }

  /**
   * Checks every file, the open one first, and tells whether it got to the end. Errors, and the
   * other files, are held back until `pause` is over. `prepare` is work that must come before.
   */
  async check(pause: Promise<unknown>, prepare: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const checking = this.#outdate();
    const isDone = await this.#tools.status.attempt(checking, async (signal) => {
      await prepare(signal);
      for (let file = this.#nextFile(); file; file = this.#nextFile()) {
        if (this.#reports.size > 0) await pause;
        const batch = this.#batchFrom(file);
        await (batch.length > 1 ? this.#checkBatch(batch, signal) : this.#checkFile(file, pause, signal));
      }
      this.#announce();
      return true;
    });
    if (!isDone && !checking.aborted) this.panels.abandon();
    return isDone === true;
  }

  /** Shows in the editor what is known of the open file, and where other files' calls fail in it. */
  markEditor(): void {
    const { editor, shown, project } = this.#tools.sources;
    const report = this.#found.get(shown as SourceFile);
    if (!report) return;
    const visiting = [...this.#found]
      .flatMap(([file, { functions }]) => (file === shown ? [] : functions.flatMap(counterexamples)))
      .filter(({ violation }) => violation.file && project.find(violation.file) === shown);
    editor.showFindings({ ...report, visiting });
    this.#tools.root.classList.remove("outdated");
  }

  #inOrder(): SourceFile[] {
    const { current, project } = this.#tools.sources;
    return [...new Set([current, ...project.sources])];
  }

  #nextFile(): SourceFile | undefined {
    return this.#inOrder().find((file) => !this.#reports.has(file));
  }

  #outdate(): AbortSignal {
    const { root, sources, status } = this.#tools;
    this.#reports.clear();
    this.#found.clear();
    root.classList.add("outdated");
    sources.editor.clearUnderlines();
    sources.tabs.outdate();
    this.panels.outdate();
    status.show("Checking…");
    return this.#checking.renew();
  }

  async #checkFile(file: SourceFile, pause: Promise<unknown>, signal: AbortSignal): Promise<void> {
    const { status, sources } = this.#tools;
    const doing = sources.project.hasSeveral ? `Checking ${file.path}…` : "Checking…";
    const onProgress = async (progress: Progress) => {
      if (progress.diagnostics.some(isError)) await pause;
      if (signal.aborted || this.#reports.has(file)) return;
      this.#show(file, { path: file.path, dialect: file.dialect, ...progress }, progress);
      this.markEditor();
      status.show(`${doing} ${progress.functions.length} of ${progress.planned.length} done`);
    };
    status.show(doing);
    const [report] = (await engine.call("verify", this.#tools.request(file), { signal, onProgress })).files;
    if (report.diagnostics.some(isError)) await pause;
    signal.throwIfAborted();
    this.#finish(file, report);
    this.markEditor();
  }

  /** The files to check in one call. Each call carries the whole program, so a large one goes in batches. */
  #batchFrom(next: SourceFile): SourceFile[] {
    const { current, project } = this.#tools.sources;
    if (next === current || project.files.length <= MOST_CHECKED_APART) return [next];
    return project.sources
      .filter((file) => !this.#reports.has(file) && dialectOf(file.path) === file.dialect)
      .slice(0, BATCH);
  }

  async #checkBatch(batch: SourceFile[], signal: AbortSignal): Promise<void> {
    const { status, sources, request } = this.#tools;
    const { files, sources: all } = sources.project;
    status.show(`Checking… ${this.#reports.size} of ${all.length} files done`);
    const modules = Object.fromEntries(files.map(({ path, text }) => [path, text]));
    const paths = batch.map(({ path }) => path);
    const checked = await engine.call(
      "verifyFiles",
      { ...request(sources.current), source: "", modules },
      { signal },
      { paths },
    );
    signal.throwIfAborted();
    for (const [i, file] of batch.entries()) this.#finish(file, checked.files[i] as FileReport);
    this.markEditor();
  }

  #finish(file: SourceFile, report: FileReport): void {
    const { sources } = this.#tools;
    this.#reports.set(file, report);
    this.#show(file, report, { ...report, planned: report.functions });
    sources.tabs.mark(file, worstMark(report), summarize(report));
    this.panels.summarize(file, worstMark(report), summarize(report));
  }

  #show(file: SourceFile, report: FileReport, progress: Progress): void {
    this.#found.set(file, report);
    this.#names.set(
      file,
      progress.planned.map(({ name }) => name),
    );
    this.panels.of(file)?.show(progress);
  }

  #announce(): void {
    const { reports } = this;
    const errors = reports.flatMap(([file, { diagnostics }]) =>
      diagnostics
        .filter(isError)
        .map((d) => `${reports.length > 1 ? `${file.path}, line` : "Line"} ${d.line}: ${d.message}`),
    );
    const first = errors[0] ?? reports.flatMap(([, { functions }]) => functions.flatMap(counterexamples))[0]?.call;
    const summary = this.news + this.summary;
    this.news = "";
    this.#tools.status.say(summary, first ? `${summary}. ${first}` : summary);
  }
}
