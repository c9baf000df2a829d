// A workspace's runs, replays and tests. Like the verdicts, the last one follows the text.

import { element, find, part } from "../dom";
import type { Request } from "../engine/request";
import { runEngine } from "../engine/shared";
import type { SourceFile } from "./project";
import { type RunContext, replayView, runView } from "./runs";
import { testRunView } from "./tests";
import { Latest, reveal, type Tools } from "./tools";

export interface RunOrder {
  action: "run" | "replay" | "test";
  file: SourceFile;
  /** For when the reader has set none. */
  seed?: string;
  call?: string;
  tape?: string;
  /** For a tape from the tape box: what it was before the reader edited it. */
  recorded?: string;
}

export interface RunnerEvents {
  stepThrough(file: SourceFile, request: Request): void;
  editTape(tape: string, call?: string): void;
  /** A run that the reader asked for has been shown. */
  finished(isCallRefused: boolean): void;
}

export function randomSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

export class Runner {
  readonly #tools: Tools;
  readonly #events: RunnerEvents;
  readonly #output: HTMLElement;
  readonly #running = new Latest();
  #order: RunOrder | undefined;
  #recording: string | undefined;
  /** Whether what is shown says that nothing was run. */
  #isRejected = false;

  constructor(tools: Tools, events: RunnerEvents) {
    this.#tools = tools;
    this.#events = events;
    this.#output = part(tools.root, "output");
  }

  /** The run last asked for. */
  get order(): RunOrder | undefined {
    return this.#order;
  }

  /** That run, if there was anything to run, and what it recorded if it was a replay of the present text. */
  get showing(): { run?: RunOrder; recording?: string } {
    return this.#isRejected ? {} : { run: this.#order, recording: this.#recording };
  }

  /** Marks the run as being from before a change, such as "The program has changed". */
  outdate(change: string): void {
    this.#running.renew();
    this.#recording = undefined;
    const shown = this.#output.querySelector(".run");
    if (!shown) return;
    shown.setAttribute("data-stale", "");
    shown.querySelector(".step-through")?.remove();
    find(shown, ".stale-only").textContent = `${change} since this run.`;
  }

  /** Has later runs read the reader's seed, input and files, and no longer a tape. */
  dropTape(): void {
    if (this.#order?.tape === undefined) return;
    this.#order = { ...this.#order, tape: undefined, recorded: undefined, seed: this.#order.seed ?? randomSeed() };
  }

  /** Stops following the text. */
  forget(): void {
    this.#running.renew();
    this.#order = this.#recording = undefined;
  }

  /** Gives up a run that is under way, so that other work needn't wait for it. */
  interrupt(): void {
    if (this.#output.querySelector(".run:not([data-stale])") === null) this.forget();
  }

  clear(): void {
    this.forget();
    this.#output.replaceChildren();
  }

  /** `isAsked` is whether the reader has just pressed something, and so expects to be taken to the result. */
  async run(order: RunOrder, isAsked = false): Promise<void> {
    const waiting = element("p", { class: "waiting" }, "Running…");
    this.#order = order;
    this.#recording = undefined;
    this.#isRejected = false;
    this.#output.replaceChildren(waiting);
    const done = await this.#perform(order);
    waiting.remove();
    if (!done) return;
    this.#show(done);
    if (isAsked) reveal(done.view.node);
    else find(this.#tools.root, ".workspace-results").scrollTop = 0;
    this.#events.finished(done.run.diagnostics.some((d) => d.code === "bad-call"));
    this.#tools.status.announce(done.view.spoken);
  }

  /** Makes the last run again. While the text is too broken to run, the stale result stays. */
  async repeat(): Promise<void> {
    const done = this.#order && (await this.#perform(this.#order));
    if (done && (done.run.end !== "rejected" || this.#isRejected)) this.#show(done);
  }

  #perform({ action, file, seed, call, tape, recorded }: RunOrder) {
    const present = this.#tools.request(file);
    const request = { ...present, seed: present.seed ?? seed, call, tape };
    const context: RunContext = {
      goTo: this.#tools.goToFrom(file),
      call,
      isFromTape: tape !== undefined,
      stepThrough: () => this.#events.stepThrough(file, request),
      editTape: (text) => this.#events.editTape(text, call),
    };
    return this.#tools.status.attempt(this.#running.renew(), async (signal) => {
      if (action === "test") {
        const tested = await runEngine.call(action, present, { signal });
        const isBroken = tested.diagnostics.some((d) => d.severity === "error");
        const run = { end: isBroken ? "rejected" : "returned", diagnostics: tested.diagnostics };
        return { run, view: testRunView(context.goTo, tested), recording: undefined };
      }
      if (action === "replay") {
        const replay = await runEngine.call(action, request, { signal });
        const recording = replay.events.length > 0 ? replay.tape : undefined;
        return { run: replay.run, view: replayView(context, replay), recording };
      }
      const run = await runEngine.call(action, request, { signal });
      const isEdited = recorded && recorded !== tape && run.end !== "rejected";
      const unedited = isEdited ? await runEngine.call(action, { ...request, tape: recorded }, { signal }) : undefined;
      return { run, view: runView(context, run, unedited), recording: undefined };
    });
  }

  #show({ run, view, recording }: { run: { end: string }; view: { node: HTMLElement }; recording?: string }): void {
    this.#isRejected = run.end === "rejected";
    this.#recording = recording;
    this.#output.replaceChildren(view.node);
  }
}
