// A permalink's fragment is "v1." and then the unpadded base64url of the raw DEFLATE of a JSON object.

import { type Dialect, isDialect } from "./engine/report";
import { isCases, isSeed } from "./engine/request";
import { MOST_FILES } from "./files";

export interface Permalink {
  source: string;
  dialect: Dialect;
  path?: string;
  modules?: Record<string, string>;
  action?: "verify" | "run" | "replay";
  seed?: string;
  function?: string;
  args?: string[];
  tape?: string;
  cases?: number;
  input?: string;
  files?: Record<string, string>;
  search?: boolean;
}

const PREFIX = "v1.";
const MAX_BYTES = 1 << 20;
const MAX_NESTING = 200;

/** A reason, fit to show, why a link can't be made or opened. */
class LinkError extends Error {}

export function isPermalink(fragment: string): boolean {
  return /^v\d+(\.|$)/.test(fragment);
}

export async function encode(link: Permalink): Promise<string> {
  // Other readers expect a number, which serves wherever it is exact.
  const seed = Number.isSafeInteger(Number(link.seed)) ? Number(link.seed) : link.seed;
  const json = new Blob([JSON.stringify({ ...link, seed })]);
  if (json.size > MAX_BYTES) throw new LinkError("This program is too large for a link, whose limit is 1 MiB.");
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function decode(fragment: string): Promise<Permalink> {
  if (!/^v1(\.|$)/.test(fragment)) throw new LinkError("This link was made by a newer version of proviso.");
  let fields: unknown;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const json = await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    checkNesting(json);
    fields = JSON.parse(json);
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is damaged. Part of it may have been cut off, or text added, when it was copied.");
  }
  const link = checkFields(fields);
  if (Object.keys(link.modules ?? {}).length >= MOST_FILES) {
    throw new LinkError(`This link's program has more than the limit of ${MOST_FILES} files.`);
  }
  return link;
}

/** Feeds the inflater a little at a time, so that a short link can't fill the memory. */
async function inflate(deflated: Uint8Array<ArrayBuffer>): Promise<string> {
  const STEP = 1024;
  let fed = 0;
  const reader = new ReadableStream<BufferSource>({
    pull(stream) {
      if (fed >= deflated.length) return stream.close();
      stream.enqueue(deflated.subarray(fed, fed + STEP));
      fed += STEP;
    },
  })
    .pipeThrough(new DecompressionStream("deflate-raw"))
    .getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  for (let size = 0; ; ) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    size += value.length;
    if (size > MAX_BYTES) {
      reader.cancel().catch(() => {});
      throw new LinkError("This link is too large: it holds more than the limit of 1 MiB.");
    }
    text += decoder.decode(value, { stream: true });
  }
}

function checkNesting(json: string): void {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
    if (depth > MAX_NESTING)
      throw new LinkError(`This link's nesting is deeper than the limit of ${MAX_NESTING} levels.`);
  }
}

/** Takes a link's fields from parsed JSON, or throws. */
export function checkFields(value: unknown): Permalink {
  const fields = Object(value) as Record<string, unknown>;
  const isText = (field: unknown): field is string => typeof field === "string";
  const isTexts = (field: unknown): field is string[] => Array.isArray(field) && field.every(isText);
  const isFiles = (field: unknown): field is Record<string, string> =>
    typeof field === "object" && !Array.isArray(field) && Object.values(field ?? {}).every(isText);
  const isAction = (field: unknown) => field === "verify" || field === "run" || field === "replay";
  const required = <Field>(name: string, fits: (field: unknown) => field is Field): Field => {
    const field = fields[name];
    if (!fits(field)) throw new LinkError(`This link is damaged: its “${name}” is missing or not valid.`);
    return field;
  };
  const optional = <Field>(name: string, fits: (field: unknown) => field is Field): Field | undefined =>
    fields[name] === undefined || fields[name] === null ? undefined : required(name, fits);
  return {
    source: required("source", isText),
    dialect: required("dialect", isDialect),
    path: optional("path", isText),
    modules: optional("modules", isFiles),
    action: optional("action", isAction),
    seed: optional("seed", isSeed)?.toString(),
    function: optional("function", isText),
    args: optional("args", isTexts),
    tape: optional("tape", isText),
    cases: optional("cases", isCases),
    input: optional("input", isText),
    files: optional("files", isFiles),
    search: optional("search", (field) => typeof field === "boolean"),
  };
}
