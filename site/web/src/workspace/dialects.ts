// Tells the dialect of a lone file from its text. Pasted text is switched at once. Typed text never is,
// since half a line can look like anything: the reader is offered the switch.

import { button, element, part } from "../dom";
import type { Dialect } from "../engine/report";
import { engine } from "../engine/shared";
import { DIALECT_NAMES } from "../engine/wording";
import type { Tools } from "./tools";

/** The dialect that the text is in, if that can be told and is not the one that it is read as. */
export async function otherDialect({ sources }: Tools, signal: AbortSignal): Promise<Dialect | undefined> {
  const { main } = sources.project;
  const dialect = await engine.call("detect", { source: main.text }, { signal });
  signal.throwIfAborted();
  return dialect && dialect !== main.dialect ? dialect : undefined;
}

/** Adds a button to the error which says that the text is in another dialect, if there is one. */
export async function offerDialect(
  tools: Tools,
  until: AbortSignal,
  choose: (dialect: Dialect) => void,
): Promise<void> {
  const { root, sources, status } = tools;
  const error = part(root, "verdicts").querySelector('[data-code="unknown-dialect"]');
  if (!error || sources.project.hasSeveral) return;
  const dialect = await status.attempt(until, (signal) => otherDialect(tools, signal));
  if (!dialect) return;
  const accept = () => {
    choose(dialect);
    sources.editor.goTo(1);
  };
  error.append(element("p", {}, button("small", accept, `Read it as ${DIALECT_NAMES[dialect]}`)));
}
