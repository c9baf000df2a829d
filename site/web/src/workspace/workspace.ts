// A workspace is an editor whose verdicts follow its text. The book's live examples, embeds
// and the playground are all workspaces.
//
// Every call to the engine belongs to one version of the program, and is cancelled with
// it. So a result that arrives is always about the text that the editor holds.

import { onAction, part } from "../dom";
import type { TextEdit } from "../editor/surface";
import { joinCall, splitCall } from "../engine/calls";
import type { Counterexample, Dialect } from "../engine/report";
import type { Request } from "../engine/request";
import { queryEngine } from "../engine/shared";
import { DIALECT_NAMES } from "../engine/wording";
import type { Permalink } from "../permalink";
import { resembles } from "../text";
import { Checker } from "./checker";
import type { GoTo } from "./details";
import { offerDialect, otherDialect } from "./dialects";
import type { Example } from "./example";
import { EngineGuide } from "./guide";
import { Inputs, type Scratch } from "./inputs";
import { linkTo } from "./links";
import type { Project, SourceFile } from "./project";
import { Runner, type RunOrder, randomSeed } from "./runner";
import { Sources } from "./sources";
import type { Opening } from "./stepper";
import { Latest, StatusLine, type Tools } from "./tools";
import { TrapSwitches } from "./traps";
import type { PanelContext } from "./verdicts";

/** Verdicts come with each keystroke. Errors and runs wait for typing to pause this long, since half a word is no mistake. */
const PAUSE_MS = 150;

/** What "Try harder" multiplies the prover's budgets by. */
const GREATER_EFFORT = 5;

const PROGRAM_CHANGED = "The program has changed";

/** All that the reader has put into a workspace. */
export type Contents = Permalink & { scratch?: Scratch };

export interface OpenOptions {
  /** Supplies the traps. */
  example?: Example;
  /** Whether Undo should bring the present text back. */
  isUndoable?: boolean;
  /** Whether to bring the link's function into view, which may scroll the page. */
  scrolls?: boolean;
}

/** What the build left in a workspace's markup. */
export function setupOf(root: HTMLElement): { example: Example; source: string } {
  return JSON.parse(root.dataset.setup ?? "");
}

export class Workspace {
  /** Called when the contents have changed. `isReplaced` is whether a file, or most of its text, went at one stroke. */
  onEdit = (_isReplaced: boolean) => {};
  /** Called when another file is open. */
  onShow = () => {};

  readonly #root: HTMLElement;
  readonly #status: StatusLine;
  readonly #sources: Sources;
  readonly #tools: Tools;
  readonly #traps: TrapSwitches;
  readonly #inputs: Inputs;
  readonly #runner: Runner;
  readonly #checker: Checker;
  /** Renewed with the program or its settings. */
  readonly #version = new Latest();
  readonly #stepping = new Latest();
  readonly #measuring = new Latest();
  #example: Example | undefined;
  #mayBeOtherDialect = false;
  /** Greater until the program changes, once the reader has asked for that. */
  #effort = 1;
  /** Whether the verdicts are still those that the build put in the markup. */
  #isAsBuilt = true;
  /** Whether the stepper was last opened on the example's own call. */
  #isOnExampleRun = false;
  /** The counterexample last stepped through, until another run or an edit. */
  #studied: { order: RunOrder; until: AbortSignal } | undefined;

  constructor(root: HTMLElement) {
    this.#root = root;
    this.#status = new StatusLine(root, () => this.#stopped());
    this.#sources = new Sources(root, {
      edited: (edit, before) => this.#edited(edit, before),
      rearranged: (isLoss) => this.#rearranged(isLoss),
      opened: (isChosen) => this.#opened(isChosen),
      submitted: () => void this.verify(),
    });
    this.#tools = {
      root,
      sources: this.#sources,
      status: this.#status,
      goToFrom: (file) => this.#goToFrom(file),
      request: (file) => ({
        ...this.project.programOf(file),
        ...this.#inputs.settings,
        effort: this.#effort,
      }),
    };
    this.#traps = new TrapSwitches(part(root, "traps"), (changes) => this.#sources.apply(this.project.main, changes));
    this.#inputs = new Inputs(root, {
      changed: () => {
        this.#runner.dropTape();
        this.#changed("The settings have changed");
      },
      tapeChanged: (tape) => this.#tapeChanged(tape),
      scratchChanged: () => this.onEdit(false),
      run: (call, tape, recorded) => this.#ask({ action: "run", seed: randomSeed(), call, tape, recorded }),
    });
    this.#runner = new Runner(this.#tools, {
      stepThrough: (file, request) => this.#stepThrough(file, request),
      editTape: (tape, call) => this.#inputs.editTape(tape, call),
      finished: (isCallRefused) => {
        this.#inputs.markCall(isCallRefused);
        const { summary } = this.#checker;
        if (summary) this.#status.show(summary);
      },
    });
    this.#checker = new Checker(this.#tools, (file) => this.#contextOf(file));
    this.#sources.editor.useGuide(new EngineGuide(this.#tools, this.#checker, (file, c) => void this.#keep(file, c)));
    onAction(root, "verify", () => this.verify());
    onAction(root, "run", () => this.#ask({ action: "run", seed: randomSeed() }));
    onAction(root, "replay", () => this.#ask({ action: "replay", seed: randomSeed() }));
    onAction(root, "test", () => this.#ask({ action: "test", file: this.#sources.current }));
    onAction(root, "step", () => this.#showExampleRun(true));
    onAction(root, "strength", () => this.#measureStrength());
  }

  get project(): Project {
    return this.#sources.project;
  }

  /** The open file's. */
  get dialect(): Dialect {
    return this.#sources.current.dialect;
  }

  get contents(): Contents {
    return { ...this.project.whole, ...this.#inputs.settings, scratch: this.#inputs.scratch };
  }

  /** Whether the reader has run something that an example's name alone would not bring back. */
  get hasOwnRun(): boolean {
    const { call, tape } = this.#runner.order ?? {};
    return call !== undefined || tape !== undefined;
  }

  /** Shows a program and does what its link says. */
  async open(link: Contents, { example, isUndoable = false, scrolls = false }: OpenOptions = {}): Promise<void> {
    const { action = "verify", seed, tape } = link;
    const call = joinCall(link);
    // The verdicts in the markup are worth keeping until the engine arrives, if they are about this text.
    if (!this.#isAsBuilt || link.source !== setupOf(this.#root).source) this.#checker.panels.clear();
    this.#isAsBuilt = false;
    part(this.#root, "strength").replaceChildren();
    this.#runner.clear();
    this.#example = example;
    this.#mayBeOtherDialect = false;
    this.#checker.news = "";
    this.#sources.load(link, isUndoable);
    const file = this.project.main;
    this.#checker.panels.arrange(this.project, file);
    // A run's seed is for that run alone, so that the next one rolls afresh.
    this.#inputs.open({ ...link, seed: action === "verify" ? seed : undefined }, link.scratch ?? { call, tape });
    this.#followExample();
    this.#outdateTools(PROGRAM_CHANGED);
    if (action !== "verify" || call || tape) {
      void this.#runner.run({ action: action === "replay" ? action : "run", file, seed, call, tape, recorded: tape });
    }
    if (link.source === setupOf(this.#root).source) this.#showExampleRun(false);
    if (!(await this.verify()) || file !== this.#sources.shown) return;
    const f = this.#checker.reports[0]?.[1].functions.find(({ name }) => name === link.function);
    if (!f) return;
    this.#sources.editor.showLine(f.line);
    const card = part(this.#root, "verdicts").querySelector(`[data-function="${CSS.escape(f.name)}"]`);
    card?.classList.add("linked");
    if (scrolls && !call) card?.scrollIntoView({ block: "nearest" });
  }

  chooseDialect(dialect: Dialect): void {
    this.#mayBeOtherDialect = false;
    this.#useDialect(dialect);
    void this.verify();
  }

  /** What a link needs to show the same thing again. */
  permalink(): Permalink {
    const run = this.#studied?.until.aborted === false ? { run: this.#studied.order } : this.#runner.showing;
    return linkTo({ project: this.project, settings: this.#inputs.settings, reports: this.#checker.reports, ...run });
  }

  /** Checks the program now. It fails if the text changes first, or the engine fails. */
  verify(): Promise<boolean> {
    return this.#check(Promise.resolve());
  }

  async #check(pause: Promise<unknown>): Promise<boolean> {
    if (!(await this.#checker.check(pause, (signal) => this.#detectDialect(signal)))) return false;
    this.#inputs.suggestCall(this.#checker.reports.flatMap(([, report]) => report.functions));
    void offerDialect(this.#tools, this.#checker.signal, (dialect) => this.chooseDialect(dialect));
    return true;
  }

  #contextOf(file: SourceFile): PanelContext {
    return {
      goTo: this.#goToFrom(file),
      run: (call, tape) => this.#ask({ action: "run", file, call, tape }),
      stepThrough: (call, tape) => {
        void this.#stepThrough(file, { ...this.#tools.request(file), call, tape });
        this.#studied = { order: { action: "run", file, call, tape }, until: this.#stepping.signal };
      },
      apply: (edit) => this.#sources.applyEdit(file, edit),
      keep: (counterexample) => void this.#keep(file, counterexample),
      tryHarder: () => this.#tryHarder(),
      isSearchOff: () => this.#inputs.settings.search === false,
      explain: async (name) => {
        const request = { ...this.#tools.request(file), function: name, explain: true, allSteps: true };
        const { files } = await queryEngine().call("verify", request, { signal: this.#checker.signal });
        return files[0].functions.find((f) => f.name === name);
      },
      explained: new Map(),
    };
  }

  #tryHarder(): void {
    this.#effort = GREATER_EFFORT;
    this.#checker.news = "Tried harder. ";
    void this.verify();
  }

  #goToFrom(file: SourceFile): GoTo {
    return (line, column, path) => {
      if (this.#sources.follow(file, path)) this.#sources.editor.goTo(line, column);
      else this.#status.say(`${path ?? file.path} is not one of this program's files.`);
    };
  }

  /** Adds a counterexample to its file as a test, and shows that failing. */
  async #keep(file: SourceFile, { call, tape }: Counterexample): Promise<void> {
    const request = { ...this.#tools.request(file), call, tape };
    const kept = await this.#status.attempt(this.#version.signal, (signal) =>
      queryEngine().call("keep", request, { signal }),
    );
    if (kept?.error) this.#status.say(`No test was added: ${kept.error}.`);
    if (!kept?.edit) return;
    this.#sources.applyEdit(file, kept.edit);
    await this.#runner.run({ action: "test", file });
  }

  #edited({ arrived, removed }: TextEdit, before: string): void {
    const isReplaced = 2 * removed > before.length && /\S\s+\S/.test(before);
    const isLone = !this.project.hasSeveral;
    this.#mayBeOtherDialect ||= arrived && isLone;
    if (isReplaced) this.#runner.dropTape();
    if (isReplaced && isLone && !resembles(this.project.main.text, before)) {
      this.project.forgetName();
      if (this.#runner.order?.call !== undefined) this.#runner.clear();
    }
    this.#followExample();
    this.#changed(PROGRAM_CHANGED, isReplaced);
  }

  #rearranged(isLoss: boolean): void {
    const { order } = this.#runner;
    if (order && !this.project.sources.includes(order.file)) this.#runner.clear();
    this.#mayBeOtherDialect = false;
    this.#checker.panels.arrange(this.project, this.#sources.current);
    this.#followExample();
    this.#changed(PROGRAM_CHANGED, isLoss);
  }

  #opened(isChosen: boolean): void {
    if (isChosen) this.#checker.panels.arrange(this.project, this.#sources.current);
    this.#checker.markEditor();
    this.onShow();
  }

  /** A run from the tape box waits for Play tape, unless the box is empty: then it goes back to the settings. */
  #tapeChanged(tape: string): void {
    if (this.#runner.order?.recorded === undefined) return;
    this.#runner.outdate("The tape has changed");
    if (tape.trim()) this.#runner.forget();
    else this.#runner.dropTape();
    void this.#runner.repeat();
  }

  #changed(change: string, isReplaced = false): void {
    // An example's run follows its switches, but its notes would be in the way of typing.
    const isTyping = part(this.#root, "editor").contains(document.activeElement);
    const followsRun = this.#isOnExampleRun && !isTyping && part(this.#root, "steps").hasChildNodes();
    this.#outdateTools(change);
    const version = this.#version.signal;
    const { order } = this.#runner;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const checked = this.#check(pause);
    void Promise.all([pause, this.#mayBeOtherDialect && checked]).then(() => {
      if (!version.aborted && order === this.#runner.order) void this.#runner.repeat();
    });
    if (followsRun) this.#showExampleRun(false);
    this.onEdit(isReplaced);
  }

  /** An example's switches, caption and name belong with its text, and go when another program takes its place. */
  #followExample(): void {
    const { main } = this.project;
    const example = this.#example;
    const isShown = example?.dialect === main.dialect && resembles(main.text, example.source);
    const shown = isShown ? example : undefined;
    this.#traps.show(shown, main.text);
    this.project.suggestName(shown?.file);
    this.#sources.refresh();
  }

  #useDialect(dialect: Dialect): void {
    this.#checker.news = "";
    this.#sources.setDialect(dialect);
    this.#followExample();
    this.#outdateTools(PROGRAM_CHANGED);
    this.#runner.forget();
    this.onEdit(false);
  }

  async #detectDialect(signal: AbortSignal): Promise<void> {
    if (!this.#mayBeOtherDialect) return;
    const dialect = await otherDialect(this.#tools, signal);
    if (!this.#mayBeOtherDialect) return;
    this.#mayBeOtherDialect = false;
    if (!dialect) return;
    this.#useDialect(dialect);
    this.#checker.news = `Switched to ${DIALECT_NAMES[dialect]}. `;
  }

  #outdateTools(change: string): void {
    this.#effort = 1;
    for (const work of [this.#version, this.#stepping, this.#measuring]) work.renew(change);
    this.#runner.outdate(change);
  }

  #stopped(): void {
    this.#runner.forget();
    const { summary } = this.#checker;
    this.#status.say(summary ? `Stopped. ${summary}` : "Stopped. The checks were not finished.");
  }

  /** Waits until a pasted text's dialect is known, and tells whether it is. */
  async #knowsDialect(): Promise<boolean> {
    return !this.#mayBeOtherDialect || this.verify();
  }

  async #ask(order: Omit<RunOrder, "file"> & { file?: SourceFile }): Promise<void> {
    this.#stepping.renew();
    if (!(await this.#knowsDialect())) return;
    const called = order.call === undefined ? undefined : splitCall(order.call)?.function;
    const file = order.file ?? this.#checker.fileWith((name) => (called ? name === called : /^main$/i.test(name)));
    await this.#runner.run({ ...order, file }, true);
  }

  #showExampleRun(isAsked: boolean): void {
    const { step: call, at = 1 } = this.#example ?? {};
    if (!call || !this.#root.querySelector('[data-action="step"]')) return;
    const file = this.project.main;
    void this.#stepThrough(file, { ...this.#tools.request(file), call }, { step: at - 1, isAsked });
    this.#isOnExampleRun = true;
  }

  async #stepThrough(file: SourceFile, request: Request, opening?: Opening): Promise<void> {
    this.#isOnExampleRun = false;
    const signal = this.#stepping.renew();
    if (opening?.isAsked !== false) this.#runner.interrupt();
    const tool = await this.#status.attempt(signal, () => import("./stepper"));
    await tool?.stepThrough(this.#tools, file, request, signal, opening);
  }

  async #measureStrength(): Promise<void> {
    if (!(await this.#knowsDialect())) return;
    const file = this.#sources.current;
    const tool = await this.#status.attempt(this.#version.signal, () => import("./strength"));
    await tool?.measureStrength(this.#tools, file, this.#contextOf(file), this.#measuring.renew());
  }
}
