// A site's files in one cache, keyed by their contents. Editions share the files that they have
// in common, so an update downloads only what has changed.

import { unzipped } from "../engine/download";

const DOWNLOADS_AT_ONCE = 4;

/** An edition's keys, and the pages that were open when the next one took over. */
interface Edition {
  keys: string[];
  pages?: string[];
}

/** Whether a file is named by its contents already. */
export function isPermanent(address: string): boolean {
  return address.startsWith("assets/");
}

function urlOf(scope: string, address: string): string {
  return scope + address.split("/").map(encodeURIComponent).join("/");
}

export function keyOf(scope: string, address: string, digest: string): string {
  return urlOf(scope, address) + (isPermanent(address) ? "" : `?v=${digest.slice(0, 16)}`);
}

async function sha256(bytes: ArrayBuffer): Promise<string> {
  const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(sum, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Any copy that the browser has will do, if it is the right one. */
async function download(url: string, digest: string): Promise<Response> {
  for (const cache of ["force-cache", "reload"] as const) {
    const fetched = await fetch(url, { cache, priority: "low" });
    const response = url.endsWith(".wasm.gz") ? await unzipped(fetched) : fetched;
    const body = await response.arrayBuffer();
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    if ((await sha256(body)) === digest) return new Response(body, { headers });
  }
  throw new Error(`${url} is not the file that was built, so this edition is not kept for offline use`);
}

export class Store {
  /** Caches belong to an origin, which other sites may share. */
  readonly #name: string;
  readonly #ledger: string;
  readonly #files: { url: string; key: string; digest: string }[];

  constructor(scope: string, digests: Map<string, string>) {
    this.#name = `proviso.v1 ${scope}`;
    this.#ledger = `${scope}?editions`;
    this.#files = Array.from(digests, ([address, digest]) => ({
      url: urlOf(scope, address),
      key: keyOf(scope, address, digest),
      digest,
    }));
  }

  get(key: string): Promise<Response | undefined> {
    return caches.match(key, { cacheName: this.#name }).catch(() => undefined);
  }

  /** Fetches what is missing. It fails if any file can't be had, and the next try goes on from there. */
  async fill(): Promise<void> {
    const cache = await caches.open(this.#name);
    const held = new Set((await cache.keys()).map(({ url }) => url));
    const missing = this.#files.filter(({ key }) => !held.has(key));
    const work = async () => {
      for (let file = missing.pop(); file; file = missing.pop()) {
        await cache.put(file.key, await download(file.url, file.digest));
      }
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  }

  /** Keeps this edition, and the earlier ones from which an open page may yet load its editor or engine. */
  async dropUnused(openPages: string[]): Promise<void> {
    const cache = await caches.open(this.#name);
    const earlier: Edition[] = (await (await cache.match(this.#ledger))?.json()) ?? [];
    const newPages = openPages.filter((id) => !earlier.some(({ pages }) => pages?.includes(id)));
    const editions: Edition[] = earlier
      .map(({ keys, pages = newPages }) => ({ keys, pages }))
      .filter(({ pages }) => pages.some((id) => openPages.includes(id)));
    editions.push({ keys: this.#files.map(({ key }) => key) });
    await cache.put(this.#ledger, Response.json(editions));
    const needed = new Set([this.#ledger, ...editions.flatMap(({ keys }) => keys)]);
    await Promise.all((await cache.keys()).filter(({ url }) => !needed.has(url)).map((old) => cache.delete(old)));
  }
}
