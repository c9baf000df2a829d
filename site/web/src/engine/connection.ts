// The page's side of the engine. A verification pauses now and then, and can be cancelled there.
// The only way to stop any other work, or to recover from a crash, is to replace the worker.

import { describeError } from "../dom";
import { unzipped } from "./download";
import type { Operation, Operations, Progress } from "./operations";
import { type Answer, complete, type FromWorker, type Order, type Request, type ToWorker } from "./request";

const DEFAULT_TIMEOUT_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A cancelled call may go on this long, since letting it end is cheaper than starting a worker. */
const GRACE_MS = 200;

/** A cancelled verification has longer to reach its next pause, since its worker holds the cache. */
const VERIFY_GRACE_MS = 1500;

/** A wasm memory never shrinks, so a worker is replaced once a run has left it larger than this. */
const MOST_IDLE_BYTES = 192 << 20;

export interface CallOptions {
  signal?: AbortSignal;
  timeout?: number;
}

interface OwnCallOptions extends CallOptions {
  /** Called as a long verification reaches verdicts, each time with all of them. */
  onProgress?: (progress: Progress) => void;
}

/** A failure of the engine itself, and not of the program it was given. */
export class EngineError extends Error {
  override name = "EngineError";

  constructor(
    readonly kind: "load" | "crash" | "timeout",
    message: string,
  ) {
    super(message);
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(WASM_FILE, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compileStreaming(unzipped(response));
}

async function startWorker(warmUp?: object): Promise<Worker> {
  let worker: Worker | undefined;
  try {
    compiled ??= compile();
    // The worker starts while the wasm is on its way.
    const started = new Worker(new URL(WORKER_FILE, import.meta.url));
    worker = started;
    const failed = new Promise<never>((_, reject) => {
      started.onerror = () => reject(new Error("its worker failed"));
    });
    await exchange(worker, { module: await Promise.race([compiled, failed]), warmUp }, {});
    return worker;
  } catch (error) {
    compiled = undefined;
    worker?.terminate();
    throw new EngineError("load", `the engine could not be loaded: ${describeError(error)}`);
  }
}

/** Sends one message and waits for its reply. After a rejection the worker is unfit for use. */
function exchange(worker: Worker, order: Order, options: OwnCallOptions): Promise<Answer> {
  const { signal, onProgress } = options;
  const timeout = options.timeout ?? DEFAULT_TIMEOUT_MS;
  const send = (message: ToWorker) => worker.postMessage(message);
  let progress: Progress | undefined;
  const finished = new AbortController();
  const timers: number[] = [];
  return new Promise<Answer>((resolve, reject) => {
    const giveUp = (delay: number, reason: unknown) => timers.push(setTimeout(() => reject(reason), delay));
    const crash = (why: string) => reject(new EngineError("crash", `the engine crashed: ${why}`));
    giveUp(
      Math.min(timeout, LONGEST_TIMER_MS),
      new EngineError("timeout", `the engine was stopped at its time limit of ${timeout / 1000} seconds`),
    );
    const cancel = () => {
      send("cancel");
      giveUp("operation" in order && order.operation.startsWith("verify") ? VERIFY_GRACE_MS : GRACE_MS, signal?.reason);
    };
    signal?.addEventListener("abort", cancel, { signal: finished.signal });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("json" in data) return resolve(data);
      if ("failure" in data) return crash(data.failure);
      if (signal?.aborted) return;
      // After the first, news has only the verdicts that are new.
      const news: Progress = JSON.parse(data.news);
      progress = progress
        ? { ...progress, doing: news.doing, functions: [...progress.functions, ...news.functions] }
        : news;
      onProgress?.(progress);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message || "its worker failed");
    };
    send(order);
  }).finally(() => {
    finished.abort();
    timers.forEach(clearTimeout);
  });
}

/** An engine in a worker, which starts when it is first needed. Calls run one at a time, in order. */
export class Connection {
  #worker: Worker | undefined;
  #starting: Promise<Worker> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #open = new AbortController();
  #pending = 0;

  get isIdle(): boolean {
    return this.#pending === 0;
  }

  /** Starts the worker ahead of need, and has it verify something. If that fails, the first call says so. */
  start(warmUp: Request): void {
    if (this.#worker || this.#starting) return;
    this.#starting = startWorker(complete(warmUp));
    this.#starting.catch(() => {});
  }

  /** Rejects the calls that are waiting, and ends the worker. */
  close(): void {
    this.#open.abort();
    this.#open = new AbortController();
    this.#queue = this.#queue.then(() => this.#discardWorker());
  }

  /** Does one operation. `own` holds the fields that only that operation has. */
  async call<Name extends Operation>(
    operation: Name,
    request: Request,
    options: OwnCallOptions = {},
    ...[own]: Operations[Name] extends { own: infer Own } ? [Own & object] : []
  ): Promise<Operations[Name]["result"]> {
    const order = { operation, request: { ...complete(request), ...own, progress: options.onProgress !== undefined } };
    const signal = AbortSignal.any([this.#open.signal, ...(options.signal ? [options.signal] : [])]);
    signal.throwIfAborted();
    const reply = this.#queue.then(() => this.#send(order, { ...options, signal }));
    this.#pending++;
    this.#queue = reply.catch(() => {}).then(() => this.#pending--);
    const json = await new Promise<string>((resolve, reject) => {
      const abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      reply.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    });
    return JSON.parse(json);
  }

  async #send(order: Order, options: OwnCallOptions & { signal: AbortSignal }): Promise<string> {
    const { signal } = options;
    signal.throwIfAborted();
    if (!this.#worker) {
      this.#starting ??= startWorker();
      this.#worker = await this.#starting.finally(() => {
        this.#starting = undefined;
      });
    }
    signal.throwIfAborted();
    try {
      const { json, bytes } = await exchange(this.#worker, order, options);
      const keepsState = "request" in order && "session" in order.request;
      if (bytes > MOST_IDLE_BYTES && !keepsState) this.#discardWorker();
      return json;
    } catch (error) {
      this.#discardWorker();
      throw error;
    }
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
