// Steps through a run. The engine holds the run, and hands over a few steps at a time.

import { button, code, element, fill, part } from "../dom";
import { isFailure } from "../editor/notes";
import { newSession, type Snapshot, type TraceWindow } from "../engine/operations";
import type { Request } from "../engine/request";
import { runEngine } from "../engine/shared";
import { Gallery } from "../pictures/gallery";
import { diagnosticView } from "./details";
import type { SourceFile } from "./project";
import { snapshotView, stepView } from "./snapshots";
import type { Tools } from "./tools";

const WINDOW = 32;
const MOST_WINDOWS = 64;
/** A run of no more steps than this is fetched whole, so that its pictures have all their room from the start. */
const SHORT_RUN = 16 * WINDOW;

export interface Opening {
  /** The step to open on, unless the run stopped short. */
  step: number;
  /** Whether the reader asked for it, and so expects the focus and the page to go there. */
  isAsked: boolean;
}

/** Shows a run in the workspace, until the reader closes it or the signal is aborted. */
export function stepThrough(
  tools: Tools,
  file: SourceFile,
  request: Request,
  signal: AbortSignal,
  opening: Opening = { step: 0, isAsked: true },
): Promise<void> {
  return new Stepper(tools, file, request, signal).start(opening);
}

class Stepper {
  readonly #tools: Tools;
  readonly #file: SourceFile;
  readonly #request: Request;
  readonly #session = newSession();
  readonly #closed = new AbortController();
  readonly #windows = new Map<number, TraceWindow>();
  readonly #opener = document.activeElement;
  readonly #slider = element("input", { type: "range", min: "0", max: "0", "aria-label": "Step" });
  readonly #counter = element("span", { class: "aside step-count" });
  readonly #controls = element("div", { class: "step-controls" });
  readonly #gallery = new Gallery(this.#closed.signal);
  readonly #body = element("div", { class: "snapshot" }, element("p", { class: "aside" }, "Following the run…"));
  readonly #node: HTMLElement;
  #total = 0;
  #wanted = 0;
  /** The way to go on, 1 or -1, if the wanted step turns out to be in a call that a clause made. */
  #skipping = 0;
  #isFetching = false;

  constructor(tools: Tools, file: SourceFile, request: Request, signal: AbortSignal) {
    this.#tools = tools;
    this.#file = file;
    this.#request = request;
    const title = element("span", { class: "run-title" }, request.call ? ["Steps of ", code(request.call)] : "Steps");
    const close = button("quiet close", () => this.#close(), "×");
    close.setAttribute("aria-label", "Close the steps");
    this.#node = element(
      "div",
      { class: "stepper", role: "group", "aria-label": "Steps of the run", tabindex: "-1" },
      element("div", { class: "panel-head" }, title, this.#counter, close),
      this.#controls,
      this.#gallery.node,
      this.#body,
    );
    this.#node.addEventListener("keydown", (event) => this.#onKey(event));
    this.#slider.addEventListener("input", () => this.#seek(this.#slider.valueAsNumber));
    signal.addEventListener("abort", () => this.#close(), { signal: this.#closed.signal });
  }

  async start({ step, isAsked }: Opening): Promise<void> {
    const { root } = this.#tools;
    const goTo = this.#tools.goToFrom(this.#file);
    part(root, "steps").replaceChildren(this.#node);
    if (isAsked) {
      this.#node.focus({ preventScroll: true });
      this.#reveal();
    }
    const first = await this.#fetch(0);
    if (!first) return this.#close();
    if (first.snapshots.length === 0) {
      return fill(
        this.#body,
        first.diagnostics.map((diagnostic) => diagnosticView(goTo, diagnostic)),
      );
    }
    for (let from = WINDOW; from < first.total && first.total <= SHORT_RUN; from += WINDOW) {
      if (!(await this.#fetch(from))) return this.#close();
    }
    this.#total = first.total;
    this.#slider.max = String(first.total - 1);
    fill(
      this.#controls,
      this.#control("First step", "first", () => this.#seek(0)),
      this.#control("Step back", "back", () => this.#move(-1)),
      this.#slider,
      this.#control("Step forward", "forward", () => this.#move(1)),
      this.#control("Last step", "last", () => this.#seek(this.#total - 1)),
    );
    // A run that stopped is best understood from where it did.
    await this.#seek(first.stopKind ? first.total - 1 : step);
    if (document.activeElement !== this.#node) return;
    this.#slider.focus({ preventScroll: true });
    this.#reveal();
  }

  /** Where the results lie under the editor, both must be in sight. */
  #reveal(): void {
    this.#node.scrollIntoView({ block: "nearest" });
    part(this.#tools.root, "editor").scrollIntoView({ block: "nearest" });
    this.#controls.scrollIntoView({ block: "nearest" });
  }

  #control(label: string, shape: string, go: () => void): HTMLElement {
    const control = button("step-control", go);
    control.dataset.shape = shape;
    control.title = label;
    control.setAttribute("aria-label", label);
    return control;
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Escape") this.#close();
    // A picture takes the focus only if it scrolls.
    if ((event.target as Element).matches(".picture") || event.altKey || event.ctrlKey || event.metaKey) return;
    const moves: Record<string, () => Promise<void>> = {
      ArrowLeft: () => this.#move(-1, event.shiftKey),
      ArrowRight: () => this.#move(1, event.shiftKey),
      Home: () => this.#seek(0),
      End: () => this.#seek(this.#total - 1),
    };
    const move = moves[event.key];
    if (!move || this.#total === 0) return;
    event.preventDefault();
    void move();
  }

  #snapshotAt(step: number): Snapshot | undefined {
    return this.#windows.get(step - (step % WINDOW))?.snapshots[step % WINDOW];
  }

  /** A clause's calls would drown the program's own steps. They are passed over, unless they are why the run stopped. */
  #move(by: 1 | -1, entersClauses = false): Promise<void> {
    const from = this.#snapshotAt(this.#wanted);
    const enters = entersClauses || (from && (from.clauseCall || isFailure(from.step)));
    return this.#seek(this.#wanted + by, enters ? 0 : by);
  }

  #want(step: number): void {
    this.#wanted = Math.min(Math.max(step, 0), this.#total - 1);
    this.#slider.valueAsNumber = this.#wanted;
    this.#counter.textContent = this.#place();
  }

  /** While a window is on its way, only the latest step asked for is remembered. */
  async #seek(step: number, skipping = 0): Promise<void> {
    this.#skipping = skipping;
    this.#want(step);
    while (!this.#closed.signal.aborted) {
      const call = this.#snapshotAt(this.#wanted)?.clauseCall;
      if (this.#skipping && call?.end !== undefined && call.end < this.#total - 1) {
        this.#want(this.#skipping > 0 ? call.end + 1 : call.start - 1);
        continue;
      }
      const from = this.#wanted - (this.#wanted % WINDOW);
      const held = this.#windows.get(from);
      if (held) return this.#show(held, this.#wanted - from);
      this.#body.setAttribute("aria-busy", "true");
      if (this.#isFetching) return;
      if (!(await this.#fetch(from))) return this.#close();
    }
  }

  async #fetch(from: number): Promise<TraceWindow | undefined> {
    this.#isFetching = true;
    const fetched = await this.#tools.status.attempt(this.#closed.signal, (signal) =>
      runEngine.call("trace", this.#request, { signal }, { session: this.#session, from, count: WINDOW }),
    );
    this.#isFetching = false;
    if (this.#windows.size >= MOST_WINDOWS) this.#windows.clear();
    if (fetched) this.#windows.set(from, fetched);
    this.#gallery.expect(fetched?.snapshots.map(({ figures = [] }) => figures) ?? []);
    return fetched;
  }

  #place(): string {
    return `${(this.#wanted + 1).toLocaleString("en")} of ${this.#total.toLocaleString("en")}`;
  }

  #show(held: TraceWindow, index: number): void {
    const { sources, status } = this.#tools;
    const goTo = this.#tools.goToFrom(this.#file);
    const snapshot = held.snapshots[index];
    const isLast = this.#wanted === this.#total - 1;
    // A link in the snapshot is about to be replaced, and the focus must not be lost with it.
    if (this.#body.contains(document.activeElement)) this.#slider.focus({ preventScroll: true });
    this.#body.removeAttribute("aria-busy");
    sources.editor.showSnapshot(snapshot && sources.follow(this.#file, snapshot.step.file) ? snapshot : undefined);
    this.#gallery.show(snapshot?.figures ?? []);
    if (!snapshot) {
      fill(
        this.#body,
        held.diagnostics.map((diagnostic) => diagnosticView(goTo, diagnostic)),
      );
      return;
    }
    const step = stepView(goTo, snapshot, isLast ? held : undefined);
    const passed = !snapshot.clauseCall && this.#snapshotAt(this.#wanted - 1)?.clauseCall;
    fill(
      this.#body,
      step,
      passed &&
        element(
          "p",
          { class: "passed-over" },
          button("link", () => this.#seek(passed.start), "Step through the clause's call"),
        ),
      snapshotView(goTo, snapshot, (number) => this.#seek(number)),
    );
    for (const control of this.#controls.querySelectorAll<HTMLElement>("[data-shape]")) {
      const goesBack = ["first", "back"].includes(control.dataset.shape ?? "");
      control.setAttribute("aria-disabled", String(goesBack ? this.#wanted === 0 : isLast));
    }
    this.#slider.setAttribute("aria-valuetext", this.#place());
    status.announce(
      `Step ${this.#place()}: ${Array.from(step.children, (line) => line.textContent?.trim()).join(". ")}`,
    );
  }

  #close(): void {
    if (this.#closed.signal.aborted) return;
    const { root, sources } = this.#tools;
    const hadFocus = this.#node.contains(document.activeElement);
    this.#closed.abort();
    this.#node.remove();
    sources.editor.showSnapshot(undefined);
    if (!hadFocus) return;
    const opener = this.#opener instanceof HTMLElement && root.contains(this.#opener) ? this.#opener : undefined;
    (opener ?? root.querySelector<HTMLElement>(".workspace-results"))?.focus();
  }
}
