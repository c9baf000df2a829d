// A workspace's runs and replays. Like the verdicts, the last one follows the text.

import { element, find, part } from "../dom";
import type { Request } from "../engine/request";
import { engine } from "../engine/shared";
import { type RunContext, replayView, runView } from "./runs";
import { Latest, reveal, type Tools } from "./tools";

export interface RunOrder {
  action: "run" | "replay";
  /** For when the reader has set none. */
  seed?: string;
  call?: string;
  tape?: string;
}

export interface RunnerEvents {
  stepThrough(request: Request): void;
  editTape(tape: string, call?: string): void;
  /** A run that the reader asked for has been shown. */
  finished(isCallRefused: boolean): void;
}

export function randomSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

export class Runner {
  /** The run last asked for. */
  order: RunOrder | undefined;
  /** What that recorded, if it was a replay of the present text. */
  recording: string | undefined;

  readonly #tools: Tools;
  readonly #events: RunnerEvents;
  readonly #output: HTMLElement;
  readonly #running = new Latest();

  constructor(tools: Tools, events: RunnerEvents) {
    this.#tools = tools;
    this.#events = events;
    this.#output = part(tools.root, "output");
  }

  /** Marks the run as being about older text. */
  outdate(): void {
    this.#running.renew();
    this.recording = undefined;
    const shown = this.#output.querySelector(".run");
    shown?.setAttribute("data-stale", "");
    shown?.querySelector(".step-through")?.remove();
  }

  /** Stops following the text. */
  forget(): void {
    this.#running.renew();
    this.order = this.recording = undefined;
  }

  clear(): void {
    this.forget();
    this.#output.replaceChildren();
  }

  /** `isAsked` is whether the reader has just pressed something, and so expects to be taken to the result. */
  async run(order: RunOrder, isAsked = false): Promise<void> {
    const { status, goTo, root } = this.#tools;
    const isRepeat = order === this.order;
    this.order = order;
    this.recording = undefined;
    const { action, call, tape } = order;
    const present = this.#tools.request();
    const request = { ...present, seed: present.seed ?? order.seed, call, tape };
    const context: RunContext = {
      goTo,
      call,
      isFromTape: tape !== undefined,
      stepThrough: () => this.#events.stepThrough(request),
      editTape: (text) => this.#events.editTape(text, call),
    };
    const waiting = element("p", { class: "waiting" }, "Running…");
    // While the reader types, the stale run stays put until the next one is ready.
    if (!isRepeat) this.#output.replaceChildren(waiting);
    await status.attempt(this.#running.renew(), async (signal) => {
      const result = await engine.call(action, request, { signal });
      signal.throwIfAborted();
      const isReplay = "tape" in result;
      const view = isReplay ? replayView(context, result) : runView(context, result);
      this.recording = isReplay && result.events.length > 0 ? result.tape : undefined;
      this.#output.replaceChildren(view.node);
      if (isRepeat) return;
      if (isAsked) reveal(view.node);
      else find(root, ".workspace-results").scrollTop = 0;
      this.#events.finished((isReplay ? result.run : result).diagnostics.some((d) => d.code === "bad-call"));
      status.announce(view.spoken);
    });
    waiting.remove();
  }
}
