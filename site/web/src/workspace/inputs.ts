// What the reader gives a program besides its text: a call, a seed and cases, input, files, a tape, and whether to search.

import { find, onAction, part } from "../dom";
import { counterexamples, type FunctionReport } from "../engine/report";
import { isCases, isSeed, MOST_CASES } from "../engine/request";
import type { Permalink } from "../permalink";
import { FileTable } from "./files";
import { TapeBox } from "./tape";

export type Settings = Pick<Permalink, "seed" | "cases" | "input" | "files" | "search">;

/** What the reader has typed that shapes no result until it is used. */
export interface Scratch {
  call?: string;
  tape?: string;
  /** The tape before it was edited. */
  recorded?: string;
  /** The table of files, while a row has no path of its own. */
  rows?: [string, string][];
}

/** Takes those fields from parsed JSON, leaving out any of the wrong type. */
export function checkScratch(value: unknown): Scratch | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const { call, tape, recorded, rows } = value as Record<string, unknown>;
  const text = (field: unknown) => (typeof field === "string" ? field : undefined);
  const isRow = (row: unknown) => Array.isArray(row) && text(row[0]) !== undefined && text(row[1]) !== undefined;
  const table = Array.isArray(rows) && rows.every(isRow) ? rows : undefined;
  return { call: text(call), tape: text(tape), recorded: text(recorded), rows: table };
}

export interface InputEvents {
  /** The settings have changed. */
  changed(): void;
  tapeChanged(tape: string): void;
  scratchChanged(): void;
  /** With no call, `main` is meant. */
  run(call: string | undefined, tape?: string, recorded?: string): void;
}

export class Inputs {
  readonly #root: HTMLElement;
  readonly #events: InputEvents;
  readonly #call: HTMLInputElement;
  readonly #seed: HTMLInputElement;
  readonly #cases: HTMLInputElement;
  readonly #input: HTMLTextAreaElement;
  readonly #search: HTMLInputElement;
  readonly #files: FileTable;
  readonly #tape: TapeBox;
  /** A counterexample, or a call with `…` for its arguments. */
  #suggestion = "";

  constructor(root: HTMLElement, events: InputEvents) {
    const changed = () => {
      this.#showState();
      events.changed();
    };
    this.#root = root;
    this.#events = events;
    this.#call = part(root, "call");
    this.#seed = part(root, "seed");
    this.#cases = part(root, "cases");
    this.#input = part(root, "input");
    this.#search = part(root, "search");
    this.#search.addEventListener("change", changed);
    this.#files = new FileTable(root, changed);
    this.#tape = new TapeBox(root, {
      play: (tape, recorded) => events.run(this.call, tape, recorded),
      changed: (tape) => {
        events.tapeChanged(tape);
        events.scratchChanged();
      },
    });
    part(root, "settings").addEventListener("input", changed);
    const submit = () => (this.call || this.#takeSuggestion()) && events.run(this.call);
    onAction(root, "call", submit);
    // Not a form, which a sandboxed frame may not submit.
    this.#call.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && submit());
    this.#call.addEventListener("input", () => {
      this.markCall(false);
      if (this.#tape.kept) events.scratchChanged();
    });
    onAction(root, "tools", () => {
      this.#reveal(part(root, "tools").hidden === true);
      this.#call.focus();
    });
  }

  get call(): string | undefined {
    return this.#call.value.trim() || undefined;
  }

  /** A field that is empty, or not valid, is unset. */
  get settings(): Settings {
    const seed = this.#seed.value.trim();
    const cases = /^\s*\d+\s*$/.test(this.#cases.value) && Number(this.#cases.value);
    return {
      seed: isSeed(seed) ? seed : undefined,
      cases: isCases(cases) ? cases : undefined,
      input: this.#input.value || undefined,
      files: this.#files.get(),
      search: this.#search.checked ? undefined : false,
    };
  }

  /** The call is kept only beside a tape, which is of that call. */
  get scratch(): Scratch | undefined {
    const tape = this.#tape.kept;
    const rows = this.#files.problem() ? this.#files.rows() : undefined;
    return tape || rows ? { call: tape && this.call, ...tape, rows } : undefined;
  }

  /** Fills in every field. This is not a change. */
  open(
    { seed, cases, input, files = {}, search = true }: Settings,
    { call = "", tape = "", recorded, rows }: Scratch,
  ): void {
    this.#seed.value = seed ?? "";
    this.#cases.value = String(cases ?? "");
    this.#input.value = input ?? "";
    this.#search.checked = search;
    if (!search) this.#search.parentElement?.removeAttribute("hidden");
    this.#files.set(rows ?? Object.entries(files));
    this.#call.value = call;
    this.#suggest("");
    this.#tape.set(tape, recorded);
    this.markCall(false);
    this.#showState();
  }

  /** Opens the tape box on a tape, which is of `call` or else of `main`. */
  editTape(tape: string, call = ""): void {
    this.#call.value = call;
    this.#tape.set(tape);
    this.#reveal(true);
    find<HTMLDetailsElement>(this.#root, ".settings").open = true;
    this.#tape.focus();
    this.#events.tapeChanged(tape);
    this.#events.scratchChanged();
  }

  markCall(isRefused: boolean): void {
    this.#call.setAttribute("aria-invalid", String(isRefused));
  }

  /** Hints at a call that suits the program. */
  suggestCall(functions: FunctionReport[]): void {
    const named = functions.find((f) => f.status !== "uncontracted") ?? functions[0];
    this.#suggest(functions.flatMap(counterexamples)[0]?.call ?? (named ? `${named.name}(…)` : ""));
  }

  #suggest(call: string): void {
    this.#suggestion = call;
    this.#call.placeholder = call ? `Try a call: ${call.slice(0, 100)}` : "Try a call";
  }

  /** Puts the hint in the empty box, and tells whether it is a whole call. */
  #takeSuggestion(): boolean {
    const call = this.#suggestion.replace(/…\)$/, ")");
    this.#call.value = call;
    if (call !== "" && call === this.#suggestion) return true;
    this.#call.focus();
    this.#call.setSelectionRange(call.length - 1, call.length - 1);
    return false;
  }

  #reveal(isShown: boolean): void {
    part(this.#root, "tools").hidden = !isShown;
    this.#root.querySelector('[data-action="tools"]')?.setAttribute("aria-expanded", String(isShown));
  }

  /** Says what is wrong, and what is set, since that shapes every result while the fields are folded away. */
  #showState(): void {
    const { search, ...settings } = this.settings;
    this.#root.querySelector('[data-part="search-off"]')?.toggleAttribute("hidden", search !== false);
    const check = (field: HTMLInputElement, isSet: boolean, problem: string) => {
      const isWrong = !isSet && field.value.trim() !== "";
      field.setAttribute("aria-invalid", String(isWrong));
      return isWrong && `${problem}, so this one is ignored.`;
    };
    const problems = [
      check(this.#seed, settings.seed !== undefined, "A seed is a whole number from 0 to 2⁶⁴ − 1"),
      check(
        this.#cases,
        settings.cases !== undefined,
        `A count of cases is from 1 to ${MOST_CASES.toLocaleString("en")}`,
      ),
      this.#files.problem(),
    ];
    part(this.#root, "problems").textContent = problems.filter(Boolean).join(" ");
    const set = Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : name));
    part(this.#root, "in-use").textContent = set.length > 0 ? `set: ${set.join(", ")}` : "";
  }
}
