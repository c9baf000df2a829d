// Turns what a host asked for into a program. Each error is worded for the host's author.

import { type Addressed, fromCatalog, fromFragment } from "../address";
import { type Dialect, isDialect } from "../engine/report";
import { engine } from "../engine/shared";
import { dialectOf } from "../files";
import { checkFields } from "../permalink";
import type { Example } from "../workspace/example";
import type { Order } from "./messages";

async function dialectFor({ source = "", path = "", dialect }: Order): Promise<Dialect> {
  if (dialect !== undefined) {
    const named = dialect.toLowerCase();
    if (!isDialect(named)) throw new Error(`The dialect must be ailang, ingle or calor, and not “${dialect}”.`);
    return named;
  }
  if (!source) throw new Error("There is nothing to show. Give a program, an example or a link.");
  const found = dialectOf(path) ?? (await engine.call("detect", { source }));
  if (!found) throw new Error("This program's dialect can't be told from its text, so it needs a dialect attribute.");
  return found;
}

async function find(order: Order, examples: Example[]): Promise<Addressed> {
  const { example, trap, link, source = "", path, modules } = order;
  if (example !== undefined) return fromCatalog(examples, example, trap);
  if (link !== undefined) return fromFragment(examples, link.slice(link.indexOf("#") + 1).trim());
  return { link: checkFields({ source, path, modules, dialect: await dialectFor(order) }) };
}

export async function programFor(order: Order, examples: Example[]): Promise<Addressed> {
  const { link, example } = await find(order, examples);
  const action = order.action ?? link.action ?? "verify";
  if (action !== "verify" && action !== "run" && action !== "replay") {
    throw new Error(`The action must be verify, run or replay, and not “${action}”.`);
  }
  return { link: { ...link, action }, example };
}
