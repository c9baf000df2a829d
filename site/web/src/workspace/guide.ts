// Answers the editor's questions about the open file, from the code that the language server uses.

import type { Guide, Meaning } from "../editor/surface";
import type { Position } from "../engine/operations";
import type { Completion, Counterexample, Edit, Navigation, Range } from "../engine/report";
import { queryEngine } from "../engine/shared";
import type { Checker } from "./checker";
import { isSource, type SourceFile } from "./project";
import type { Tools } from "./tools";

type Keep = (file: SourceFile, counterexample: Counterexample) => void;

export class EngineGuide implements Guide {
  readonly #tools: Tools;
  readonly #checker: Checker;
  readonly #keep: Keep;

  constructor(tools: Tools, checker: Checker, keep: Keep) {
    this.#keep = keep;
    this.#tools = tools;
    this.#checker = checker;
  }

  async describe(at: Position): Promise<Meaning | undefined> {
    const { shown: file } = this.#tools.sources;
    if (!isSource(file)) return undefined;
    const { hover, definition } = await this.#navigate(file, at);
    if (!hover) return undefined;
    const home = definition && this.#fileOf(file, definition);
    const isThere = home === file && definition?.line === hover.line && definition.column === hover.column;
    return {
      at: hover,
      code: hover.code,
      dialect: file.dialect,
      notes: home ? this.#notesOn(home, definition) : Promise.resolve([]),
      goToDefinition: home && !isThere ? () => this.#goTo(home, definition) : undefined,
    };
  }

  async speak(meaning: Meaning | undefined): Promise<void> {
    const lines = meaning ? [meaning.code, ...(await meaning.notes)] : ["Nothing is known of a name here."];
    this.#tools.status.announce(lines.join(". ").replaceAll("`", ""));
  }

  async goToDefinition(at: Position): Promise<void> {
    const { shown: file } = this.#tools.sources;
    const { signal } = this.#checker;
    if (!isSource(file)) return;
    const { definition } = await this.#navigate(file, at);
    const home = definition && this.#fileOf(file, definition);
    if (home) this.#goTo(home, definition);
    else if (!signal.aborted) this.#tools.status.say("There is no name here that this program's files define.");
  }

  async complete(at: Position): Promise<Completion[]> {
    const { sources, request } = this.#tools;
    const { signal } = this.#checker;
    return queryEngine()
      .call("complete", request(sources.current), { signal }, at)
      .catch(() => []);
  }

  apply(edit: Edit): void {
    const { sources } = this.#tools;
    sources.applyEdit(sources.current, edit);
  }

  keep(counterexample: Counterexample): void {
    this.#keep(this.#tools.sources.current, counterexample);
  }

  /** Help that fails, or that an edit has outrun, is simply not given. */
  #navigate(file: SourceFile, { line, column }: Position, engine = queryEngine()): Promise<Navigation> {
    return engine
      .call("navigate", this.#tools.request(file), { signal: this.#checker.signal }, { line, column })
      .catch(() => ({ references: [] }));
  }

  /** An engine words the verdict that it last reached, so this one proves the function first. */
  async #notesOn(file: SourceFile, definition: Range): Promise<string[]> {
    const f = this.#checker.reportOn(file)?.functions.find(({ line }) => line === definition.line);
    if (!f) return [];
    const request = { ...this.#tools.request(file), function: f.name, explain: true };
    const engine = queryEngine();
    const verified = engine.call("verify", request, { signal: this.#checker.signal }).catch(() => {});
    const [, { hover }] = await Promise.all([verified, this.#navigate(file, definition, engine)]);
    return hover?.notes ?? [];
  }

  #fileOf(from: SourceFile, { file }: Range): SourceFile | undefined {
    const found = file ? this.#tools.sources.project.find(file) : from;
    return found && isSource(found) ? found : undefined;
  }

  #goTo(file: SourceFile, { line, column }: Range): void {
    this.#tools.goToFrom(file)(line, column);
  }
}
