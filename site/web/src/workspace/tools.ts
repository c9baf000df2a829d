// What a workspace shares with its tools: the checker, the runner, the stepper and the strength study.

import { describeError, find, onAction, part } from "../dom";
import type { Request } from "../engine/request";
import type { GoTo } from "./details";
import type { SourceFile } from "./project";
import type { Sources } from "./sources";

export interface Tools {
  root: HTMLElement;
  sources: Sources;
  status: StatusLine;
  /** For the places in a result about a file, which may be in another. */
  goToFrom(file: SourceFile): GoTo;
  /** A file as it stands, with those that it can import and the reader's seed, cases, input and files. */
  request(file: SourceFile): Request;
}

/** The line above a workspace's results: a summary, its spoken form, and Stop. */
export class StatusLine {
  readonly #root: HTMLElement;
  #stopped = new AbortController();
  #busy = 0;

  constructor(root: HTMLElement, onStop: () => void) {
    this.#root = root;
    // A chapter's examples start as they come into view, and keep quiet until the reader turns to one.
    for (const type of ["focusin", "pointerdown"]) {
      root.addEventListener(type, () => part(root, "announcer").removeAttribute("aria-live"));
    }
    onAction(root, "stop", () => {
      this.#stopped.abort();
      this.#stopped = new AbortController();
      find(root, ".workspace-results").focus(); // the button is about to go
      onStop();
    });
  }

  show(summary: string): void {
    part(this.#root, "summary").textContent = summary;
  }

  /** Tells a screen reader, and shows nothing. */
  announce(text: string): void {
    part(this.#root, "announcer").textContent = text;
  }

  say(summary: string, spoken = summary): void {
    this.show(summary);
    this.announce(spoken);
  }

  /** Does some work with the engine, offering Stop meanwhile. If that fails it says so. Failed or cancelled, it gives nothing. */
  async attempt<Result>(until: AbortSignal, work: (signal: AbortSignal) => Promise<Result>) {
    const signal = AbortSignal.any([until, this.#stopped.signal]);
    const stop = find(this.#root, '[data-action="stop"]');
    this.#busy++;
    stop.hidden = false;
    try {
      const result = await work(signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (!signal.aborted) this.say(`No result: ${describeError(error)}.`);
      return undefined;
    } finally {
      stop.hidden = --this.#busy === 0;
    }
  }
}

/** Work of which only the latest matters. */
export class Latest {
  #controller = new AbortController();

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Cancels the work under way, and gives the signal for the next. */
  renew(reason?: string): AbortSignal {
    this.#controller.abort(reason);
    this.#controller = new AbortController();
    return this.signal;
  }
}

/** Scrolls as little as will show the top of a new result. */
export function reveal(node: Element): void {
  (node.firstElementChild ?? node).scrollIntoView({ block: "nearest" });
}
