// Turns what a host asked for into a program. Each error is worded for the host's author.

import { Engine } from "../engine/client";
import { type Dialect, isDialect } from "../engine/report";
import { decode, isPermalink, type Permalink } from "../permalink";
import type { Example, Trap } from "../workspace/example";
import type { Order } from "./messages";

export interface Program {
  link: Permalink;
  example?: Example;
}

function fromCatalog(examples: Example[], file: string, trapName?: string): Program {
  const example = examples.find((each) => each.file === file);
  if (!example) throw new Error(`There is no example called “${file}”.`);
  const traps: (Trap & { name?: string })[] = example.traps ?? [];
  const edits = trapName ? traps.find(({ name }) => name === trapName)?.edits : [];
  if (!edits) throw new Error(`${file} has no trap called “${trapName}”.`);
  const source = edits.reduce((text, { find, replace }) => text.replace(find, () => replace), example.source);
  return { link: { source, dialect: example.dialect, action: example.action }, example };
}

async function fromLink(examples: Example[], address: string): Promise<Program> {
  const fragment = address.slice(address.indexOf("#") + 1).trim();
  const fields = new URLSearchParams(fragment);
  const file = fields.get("example");
  if (file !== null) return fromCatalog(examples, file, fields.get("trap") ?? undefined);
  if (!isPermalink(fragment)) throw new Error("This is not a permalink, which has “v1.” after its #.");
  const link = await decode(fragment);
  // Bringing a function's verdict into view would scroll the host's page.
  return { link: (link.action ?? "verify") === "verify" ? { ...link, function: undefined } : link };
}

async function detect(source: string): Promise<Dialect> {
  const engine = new Engine();
  const dialect = await engine.detect({ source }).finally(() => engine.close());
  if (!dialect) throw new Error("This program's dialect can't be told from its text, so it needs a dialect attribute.");
  return dialect;
}

async function fromText(source: string, dialect?: string): Promise<Program> {
  if (dialect === undefined) {
    if (!source) throw new Error("There is nothing to show. Give a program, an example or a link.");
    return { link: { source, dialect: await detect(source) } };
  }
  const named = dialect.toLowerCase();
  if (!isDialect(named)) throw new Error(`The dialect must be ailang, ingle or calor, and not “${dialect}”.`);
  return { link: { source, dialect: named } };
}

async function find(order: Order, examples: Example[]): Promise<Program> {
  if (order.example !== undefined) return fromCatalog(examples, order.example, order.trap);
  if (order.link !== undefined) return fromLink(examples, order.link);
  return fromText(order.source ?? "", order.dialect);
}

export async function programFor(order: Order, examples: Example[]): Promise<Program> {
  const { link, example } = await find(order, examples);
  const action = order.action ?? link.action ?? "verify";
  if (action !== "verify" && action !== "run" && action !== "replay") {
    throw new Error(`The action must be verify, run or replay, and not “${action}”.`);
  }
  return { link: { ...link, action }, example };
}
