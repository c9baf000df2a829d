// Brings one exercise to life: its editor, its checks and its saved work.

import { button, code, describeError, element, fill, find, onAction, part } from "../dom";
import { splitCall } from "../engine/calls";
import type { Grading, Task } from "../engine/operations";
import { engine } from "../engine/shared";
import { encode } from "../permalink";
import { Latest, StatusLine } from "../workspace/tools";
import { checkView, outcomeOf, resultOf } from "./feedback";
import { type Field, fieldFor } from "./field";
import { load, update, watch, whyUnsaved } from "./store";
import { exportWork, offerTransfer } from "./transfer";
import { setAside, type Work } from "./work";

/** A call may be typed as just its arguments, with or without these. */
const BRACKETS = /^\s*\((.*)\)\s*$/;

class Exercise {
  readonly #root: HTMLElement;
  readonly #id: string;
  readonly #task: Task;
  readonly #field: Field;
  readonly #status: StatusLine;
  readonly #checking = new Latest();
  /** The list of checks and its summary, before any answer has been graded. */
  readonly #unchecked: { checks: Node[]; summary: string };
  /** The answer that the field last shared with the store. */
  #known: string;
  /** The earlier answers that are on show, as JSON. */
  #listed = "";

  constructor(root: HTMLElement) {
    this.#root = root;
    this.#id = root.dataset.exercise ?? "";
    this.#task = JSON.parse(root.dataset.task ?? "");
    this.#unchecked = { checks: [...part(root, "checks").children], summary: part(root, "summary").textContent ?? "" };
    this.#status = new StatusLine(root, () => this.#status.say("Stopped."));
    this.#field = fieldFor(root, this.#task, { changed: () => this.#save(), submitted: () => void this.#check() });
    this.#known = this.#work().answer;
    this.#field.open(this.#known);
  }

  start(): void {
    const root = this.#root;
    onAction(root, "check", () => this.#check());
    onAction(root, "reset", () => this.#reset());
    onAction(root, "open", () => this.#openInPlayground());
    onAction(root, "use-solution", () => this.#use(this.#task.solution, "The solution is in place, ready to check."));
    onAction(root, "rescue", exportWork);
    offerTransfer(part(root, "transfer"));
    // The engine loads while the reader types. If it can't, Check will say so.
    root.addEventListener("focusin", () => engine.call("detect", { source: "" }).catch(() => {}), { once: true });
    watch(() => this.#follow());
    root.dataset.ready = "";
  }

  #work(stored = load(this.#id)): Work {
    return stored ?? { answer: this.#task.starter, earlier: [] };
  }

  #update(change: (work: Work) => Work): void {
    update(this.#id, (stored) => change(this.#work(stored)));
  }

  #save(): void {
    const before = this.#known;
    const answer = this.#field.text();
    this.#known = answer;
    // If another tab has saved an answer that this one has yet to hear of, both are kept.
    this.#update((work) => ({ ...(work.answer === before ? work : this.#keep(work, work.answer)), answer }));
    this.#outdate();
  }

  /** Sets answers aside, but for the starter, which Reset brings back. */
  #keep(work: Work, ...answers: (string | undefined)[]): Work {
    return setAside(work, ...answers.filter((text) => text !== this.#task.starter));
  }

  #use(text: string, news: string): void {
    if (text !== this.#field.text()) {
      this.#update((work) => this.#keep(work, this.#field.text()));
      this.#field.replace(text);
    }
    this.#clearResults();
    this.#status.say(news);
  }

  #reset(): void {
    const { solved } = this.#work();
    if (solved !== undefined) this.#update((work) => ({ ...this.#keep(work, solved), solved: undefined }));
    const isOwn = this.#field.text() !== this.#task.starter;
    this.#use(this.#task.starter, `Back at the start.${isOwn ? " Your answer is kept under Saved work." : ""}`);
  }

  /** Shows what the store holds, which another tab or an import may have changed. */
  #follow(): void {
    const stored = load(this.#id);
    if (stored && stored.answer !== this.#known) {
      this.#known = stored.answer;
      this.#field.open(stored.answer);
      this.#outdate();
    }
    part(this.#root, "solved").hidden = stored?.solved === undefined;
    this.#listEarlier(this.#work(stored));
    const reason = whyUnsaved(this.#id);
    const notice = part(this.#root, "unsaved");
    const warning = reason ? `Your answer is not saved, since ${reason}. Export it before you leave this page.` : "";
    notice.hidden = !reason;
    // Setting it again would have it read out at every key.
    if (find(notice, "p").textContent !== warning) find(notice, "p").textContent = warning;
  }

  #listEarlier({ answer, solved, earlier }: Work): void {
    const texts = [...new Set([solved ?? answer, ...earlier])].filter((text) => text !== answer);
    const listed = JSON.stringify([texts, solved]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const restore = (text: string) => {
      find(this.#root, '[data-action="check"]').focus(); // the button is about to go
      this.#use(text, "The earlier answer is back.");
    };
    const entry = (text: string, i: number) => {
      const name = text === solved ? "the answer that passed" : `earlier answer ${i + 1}`;
      return [element("pre", {}, code(text.trimEnd())), button("", () => restore(text), `Restore ${name}`)];
    };
    fill(part(this.#root, "earlier"), texts.map(entry));
  }

  /** The last results stay in view to work from, marked as belonging to older text. */
  #outdate(): void {
    this.#checking.renew();
    delete this.#root.dataset.result;
    const results = part(this.#root, "results");
    const hasResults = results.querySelector("[data-outcome]") !== null;
    results.toggleAttribute("data-stale", hasResults);
    this.#status.show(hasResults ? "Changed since these checks were made." : this.#unchecked.summary);
  }

  #clearResults(): void {
    fill(part(this.#root, "checks"), this.#unchecked.checks);
    part(this.#root, "lesson").hidden = true;
    this.#outdate();
  }

  async #check(): Promise<void> {
    const source = this.#field.text();
    delete this.#root.dataset.result;
    this.#status.say("Checking…");
    const grading = await this.#status.attempt(this.#checking.renew(), (signal) =>
      engine.call("grade", { source }, { signal }, { exercise: this.#root.dataset.task ?? "" }),
    );
    if (!grading) return;
    if (grading.passed) this.#update((work) => ({ ...work, solved: source }));
    this.#show(grading);
  }

  #show(grading: Grading): void {
    const root = this.#root;
    const lesson = part(root, "lesson");
    const views = grading.checks.map((check) => checkView(check, this.#field.goTo));
    fill(part(root, "checks"), grading.error ? this.#unchecked.checks : views);
    fill(lesson, [...part(root, "explanation").cloneNode(true).childNodes]);
    lesson.hidden = !grading.passed || !lesson.firstElementChild;
    part(root, "results").removeAttribute("data-stale");
    root.dataset.result = resultOf(grading);
    this.#status.say(...outcomeOf(grading));
  }

  async #openInPlayground(): Promise<void> {
    const { program, dialect, solution } = this.#task;
    const text = this.#field.text();
    // Verifying the program of an input exercise would give its answer away.
    const call = () =>
      splitCall(text) ?? splitCall(`${splitCall(solution)?.function}(${text.replace(BRACKETS, "$1")})`);
    const shown = program ? { source: program, action: "run" as const, ...call() } : { source: text };
    try {
      open(`${this.#root.dataset.root}play/#${await encode({ ...shown, dialect })}`, "_blank", "noopener");
    } catch (error) {
      this.#status.say(describeError(error));
    }
  }
}

export function startExercise(root: HTMLElement): void {
  new Exercise(root).start();
}
