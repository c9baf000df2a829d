import type { Operation } from "./operations";
import type { Dialect } from "./report";

export type Seed = number | bigint | string;

/** What to verify or run. The manual's page on the JavaScript API describes each field. */
export interface Request {
  source: string;
  dialect?: Dialect;
  path?: string;
  modules?: Record<string, string>;
  seed?: Seed;
  cases?: number;
  effort?: number;
  function?: string;
  explain?: boolean;
  allSteps?: boolean;
  search?: boolean;
  call?: string;
  input?: string;
  files?: Record<string, string>;
  tape?: string;
}

export type Order = { module: WebAssembly.Module; warmUp?: object } | { operation: Operation; request: object };
export type ToWorker = Order | "cancel";
/** `bytes` is the size of the wasm's memory. */
export type Answer = { json: string; bytes: number };
export type FromWorker = Answer | { news: string } | { failure: string };

export function isSeed(value: unknown): value is Seed {
  const isExact = typeof value === "string" || typeof value === "bigint" || Number.isSafeInteger(value);
  return isExact && /^\d{1,20}$/.test(String(value)) && BigInt(String(value)) < 2n ** 64n;
}

export const MOST_CASES = 2 ** 31 - 1;

export function isCases(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= MOST_CASES;
}

function text(name: string, value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  return value;
}

function entries(name: string, texts: unknown): string[][] {
  // A Map has no entries of this kind, so it would be taken for no files at all.
  if (Object.prototype.toString.call(texts) !== "[object Object]") throw new TypeError(`${name} must be an object`);
  return Object.entries(texts as object).map(([path, contents]) => [path, text(`the file ${path}`, contents)]);
}

/** Checks a request from any script, and gives the form that the wasm reads: every field, each of one type. */
export function complete(request: Request): object {
  const source = text("source", request?.source);
  const { seed = 0, cases = 0, effort = 1, explain = false, allSteps = false, search = true } = request;
  const { files = {}, modules = {} } = request;
  if (!isSeed(seed)) throw new TypeError("seed must be a whole number from 0 to 2^64 - 1");
  if (!Number.isSafeInteger(cases) || cases < 0) throw new TypeError("cases must be a whole number");
  if (!Number.isInteger(effort) || effort < 1 || effort > 10) throw new TypeError("effort must be from 1 to 10");
  if (typeof explain !== "boolean") throw new TypeError("explain must be true or false");
  if (typeof allSteps !== "boolean") throw new TypeError("allSteps must be true or false");
  if (typeof search !== "boolean") throw new TypeError("search must be true or false");
  const texts = (["dialect", "path", "function", "call", "input", "tape"] as const).map((name) => [
    name,
    text(name, request[name] ?? ""),
  ]);
  return {
    ...Object.fromEntries(texts),
    source,
    seed: String(seed),
    cases,
    effort,
    explain,
    allSteps,
    search,
    files: entries("files", files),
    modules: entries("modules", modules),
  };
}
