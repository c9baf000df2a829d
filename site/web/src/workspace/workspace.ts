// A workspace is an editor whose verdicts follow its text. The book's live examples and
// the playground are both workspacees.
//
// Every call to the engine belongs to one version of the text, and is cancelled with
// it. So a result that arrives is always about the text that the editor holds.

import { button, element, onAction, part } from "../dom";
import { Editor } from "../editor/editor";
import { joinCall } from "../engine/calls";
import type { Progress } from "../engine/operations";
import { counterexamples, type Diagnostic, type Dialect, type FileReport } from "../engine/report";
import type { Request } from "../engine/request";
import { engine } from "../engine/shared";
import { DIALECT_NAMES, summarize } from "../engine/wording";
import type { Permalink } from "../permalink";
import type { Example } from "./example";
import { Inputs } from "./inputs";
import { linkTo } from "./links";
import { Panel } from "./panel";
import { Runner, type RunOrder, randomSeed } from "./runner";
import { Latest, StatusLine, type Tools } from "./tools";
import { TrapSwitches } from "./traps";
import type { PanelContext } from "./verdicts";

/** Verdicts come with each keystroke. Errors and runs wait for typing to pause this long, since half a word is no mistake. */
const PAUSE_MS = 150;

const isError = (d: Diagnostic) => d.severity === "error";

/** What the build left in a workspace's markup. */
export function setupOf(root: HTMLElement): { example: Example; source: string } {
  return JSON.parse(root.dataset.setup ?? "");
}

export class Workspace {
  /** Called when the reader has changed the text, the dialect or a setting. */
  onEdit = () => {};
  /** Called with each report that is shown. */
  onReport = (_report: FileReport) => {};

  readonly #root: HTMLElement;
  readonly #editor: Editor;
  readonly #status: StatusLine;
  readonly #tools: Tools;
  readonly #traps: TrapSwitches;
  readonly #inputs: Inputs;
  readonly #runner: Runner;
  readonly #context: PanelContext;
  readonly #panel: Panel;
  /** Renewed with the program or its settings. */
  readonly #version = new Latest();
  readonly #checking = new Latest();
  readonly #stepping = new Latest();
  readonly #measuring = new Latest();
  #example: Example | undefined;
  #dialect: Dialect = "ailang";
  #mayBeOtherDialect = false;
  /** To be said with the next verdicts. */
  #news = "";
  /** The counterexample last stepped through, until another run or an edit. */
  #studied: { order: RunOrder; until: AbortSignal } | undefined;
  /** Unset unless it is about the present text. */
  #report: FileReport | undefined;

  constructor(root: HTMLElement) {
    const goTo = (line: number, column?: number) => this.#editor.goTo(line, column);
    this.#root = root;
    this.#editor = new Editor(part(root, "editor"), part(root, "plain"), {
      changed: (arrived) => this.#changed(arrived),
      submitted: () => this.verify(),
    });
    this.#status = new StatusLine(root, () => this.#stopped());
    this.#tools = { root, editor: this.#editor, status: this.#status, goTo, request: () => this.contents };
    this.#traps = new TrapSwitches(part(root, "traps"), (changes) => this.#editor.apply(changes));
    this.#inputs = new Inputs(root, {
      changed: () => this.#changed(false),
      run: (call, tape) => this.#ask({ action: "run", seed: randomSeed(), call, tape }),
    });
    this.#runner = new Runner(this.#tools, {
      stepThrough: (request) => this.#stepThrough(request),
      editTape: (tape, call) => this.#inputs.editTape(tape, call),
      finished: (isCallRefused) => {
        this.#inputs.markCall(isCallRefused);
        if (this.#report) this.#status.show(summarize(this.#report));
      },
    });
    this.#context = {
      goTo,
      run: (call, tape) => this.#ask({ action: "run", call, tape }),
      stepThrough: (call, tape) => {
        void this.#stepThrough({ ...this.contents, call, tape });
        this.#studied = { order: { action: "run", call, tape }, until: this.#stepping.signal };
      },
      explain: (name) => this.#explain(name),
      explained: new Map(),
    };
    this.#panel = new Panel(part(root, "verdicts"), this.#context);
    onAction(root, "verify", () => this.verify());
    onAction(root, "run", () => this.#ask({ action: "run", seed: randomSeed() }));
    onAction(root, "replay", () => this.#ask({ action: "replay", seed: randomSeed() }));
    onAction(root, "strength", () => this.#measureStrength());
  }

  get source(): string {
    return this.#editor.text;
  }

  get dialect(): Dialect {
    return this.#dialect;
  }

  /** The program, with the reader's seed, cases, input and files. */
  get contents(): Permalink {
    return { source: this.source, dialect: this.#dialect, ...this.#inputs.settings };
  }

  /** Whether the reader has set or run anything that an example's name alone would not bring back. */
  get hasOwnInputs(): boolean {
    const { call, tape } = this.#runner.order ?? {};
    return [call, tape, ...Object.values(this.#inputs.settings)].some((value) => value !== undefined);
  }

  /** Shows a program and does what its link says. The example, if any, supplies the traps. */
  async open(link: Permalink, example?: Example): Promise<void> {
    const { source, dialect, action = "verify", seed, tape } = link;
    const call = joinCall(link);
    // The verdicts in the markup are worth keeping until the engine arrives, if they are about this text.
    if (source !== (this.source || setupOf(this.#root).source)) part(this.#root, "verdicts").replaceChildren();
    part(this.#root, "strength").replaceChildren();
    this.#runner.clear();
    this.#example = example;
    this.#mayBeOtherDialect = false;
    this.#editor.open(source, dialect);
    // A run's seed is for that run alone, so that the next one rolls afresh.
    this.#inputs.open({ ...link, seed: action === "verify" ? seed : undefined }, call, tape);
    this.#useDialect(dialect);
    if (action !== "verify" || call || tape) {
      void this.#runner.run({ action: action === "replay" ? action : "run", seed, call, tape });
    }
    const report = await this.verify();
    const f = report?.functions.find(({ name }) => name === link.function);
    if (!f) return;
    this.#editor.showLine(f.line);
    const card = part(this.#root, "verdicts").querySelector(`[data-function="${CSS.escape(f.name)}"]`);
    card?.classList.add("linked");
    if (!call) card?.scrollIntoView({ block: "nearest" });
  }

  /** Replaces the text, in a way that the reader can undo. */
  replace(source: string): void {
    this.#editor.apply([{ from: 0, to: this.source.length, insert: source }]);
  }

  chooseDialect(dialect: Dialect): void {
    this.#mayBeOtherDialect = false;
    this.#useDialect(dialect);
    this.onEdit();
    void this.verify();
  }

  /** What a link needs to show the same thing again. */
  permalink(): Permalink {
    if (this.#studied?.until.aborted === false) return linkTo(this.contents, this.#report, this.#studied.order);
    return linkTo(this.contents, this.#report, this.#runner.order, this.#runner.recording);
  }

  /** Checks the text now. It gives nothing if the text changes first, or the engine fails. */
  verify(): Promise<FileReport | undefined> {
    return this.#check(Promise.resolve());
  }

  /** Anything with an error in it is held back until `pause` is over. */
  async #check(pause: Promise<unknown>): Promise<FileReport | undefined> {
    this.#outdateVerdicts();
    const checking = this.#checking.signal;
    const result = await this.#status.attempt(checking, async (signal) => {
      const onProgress = async (progress: Progress) => {
        if (progress.diagnostics.some(isError)) await pause;
        if (!signal.aborted) this.#showProgress(progress);
      };
      if (this.#mayBeOtherDialect) await this.#detectDialect(signal);
      const [report] = (await engine.call("verify", this.contents, { signal, onProgress })).files;
      if (report.diagnostics.some(isError)) await pause;
      signal.throwIfAborted();
      this.#show(report);
      void this.#offerDialect(signal);
      return report;
    });
    if (!result && !checking.aborted) this.#panel.abandon();
    return result;
  }

  /**
   * Does other work on the present text, such as a call to `engine`, with Stop on offer. The signal is
   * aborted when the text changes, even after the work is done. A failure is shown, and gives nothing.
   */
  async attempt<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    if (this.#mayBeOtherDialect && !(await this.verify())) return undefined;
    return this.#status.attempt(this.#version.signal, work);
  }

  #changed(arrived: boolean): void {
    this.#mayBeOtherDialect ||= arrived;
    this.#outdateTools();
    void this.#catchUp();
    this.#traps.update(this.source);
    this.onEdit();
  }

  async #catchUp(): Promise<void> {
    const { order } = this.#runner;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const report = await this.#check(pause);
    await pause;
    const compiles = report && report === this.#report && !report.diagnostics.some(isError);
    if (compiles && order && order === this.#runner.order) await this.#runner.run(order);
  }

  #useDialect(dialect: Dialect): void {
    this.#dialect = dialect;
    this.#news = "";
    this.#editor.setDialect(dialect);
    const example = this.#example?.dialect === dialect ? this.#example : undefined;
    this.#traps.offer(example?.traps ?? [], example?.summary ?? "");
    this.#traps.update(this.source);
    this.#outdateTools();
    this.#runner.forget();
  }

  async #detectDialect(signal: AbortSignal): Promise<void> {
    const dialect = await engine.call("detect", { source: this.source }, { signal });
    signal.throwIfAborted();
    if (!this.#mayBeOtherDialect) return;
    this.#mayBeOtherDialect = false;
    if (dialect && dialect !== this.#dialect) {
      this.#useDialect(dialect);
      this.#news = `Switched to ${DIALECT_NAMES[dialect]}. `;
      this.onEdit();
    }
  }

  /** Typed text is never switched unasked, since half a line can look like anything. */
  async #offerDialect(signal: AbortSignal): Promise<void> {
    const error = part(this.#root, "verdicts").querySelector('[data-code="unknown-dialect"]');
    if (!error) return;
    const request = { source: this.source };
    const dialect = await this.#status.attempt(signal, (signal) => engine.call("detect", request, { signal }));
    if (!dialect || dialect === this.#dialect || signal.aborted) return;
    const choose = () => {
      this.chooseDialect(dialect);
      this.#editor.goTo(1);
    };
    error.append(element("p", {}, button("small", choose, `Read it as ${DIALECT_NAMES[dialect]}`)));
  }

  #outdateVerdicts(): void {
    this.#checking.renew();
    this.#report = undefined;
    this.#root.classList.add("outdated");
    this.#editor.clearUnderlines();
    this.#panel.outdate();
    this.#status.show("Checking…");
  }

  #outdateTools(): void {
    for (const work of [this.#version, this.#stepping, this.#measuring]) work.renew();
    this.#runner.outdate();
  }

  #stopped(): void {
    this.#runner.forget();
    this.#status.say(this.#report ? `Stopped. ${summarize(this.#report)}` : "Stopped. This text has not been checked.");
  }

  #showVerdicts(progress: Progress): void {
    this.#root.classList.remove("outdated");
    this.#editor.showReport({ path: "", dialect: this.#dialect, ...progress });
    this.#panel.show(progress);
  }

  #showProgress(progress: Progress): void {
    this.#showVerdicts(progress);
    this.#status.show(`Checking… ${progress.functions.length} of ${progress.planned.length} done`);
  }

  #show(report: FileReport): void {
    this.#report = report;
    this.#showVerdicts({ ...report, planned: report.functions });
    this.#inputs.suggestCall(report);
    const error = report.diagnostics.find(isError);
    const first = error ? `Line ${error.line}: ${error.message}` : report.functions.flatMap(counterexamples)[0]?.call;
    const summary = this.#news + summarize(report);
    this.#news = "";
    this.#status.say(summary, first ? `${summary}. ${first}` : summary);
    this.onReport(report);
  }

  async #explain(name: string) {
    const request = { ...this.contents, function: name, explain: true };
    const { files } = await engine.call("verify", request, { signal: this.#checking.signal });
    return files[0].functions.find((f) => f.name === name);
  }

  async #ask(order: RunOrder): Promise<void> {
    this.#stepping.renew();
    await this.attempt(() => this.#runner.run(order, true));
  }

  async #stepThrough(request: Request): Promise<void> {
    const signal = this.#stepping.renew();
    const tool = await this.#status.attempt(signal, () => import("./stepper"));
    if (!signal.aborted) await tool?.stepThrough(this.#tools, request, signal);
  }

  async #measureStrength(): Promise<void> {
    const tool = await this.attempt(() => import("./strength"));
    await tool?.measureStrength(this.#tools, this.#context.run, this.#measuring.renew());
  }
}
