// A worker and the calls that wait for it.
//
// A search can't hear a message while it runs, so a call is cancelled by ending its worker. The
// next call starts another, as it does after a crash.

import type { Engine } from "#engine";
import { XzReadableStream } from "xz-decompress";
import moduleUrl from "../../engine/pkg/engine.wasm.xz?url";
import type { Call, Method, Reply, Setup } from "./protocol";

/** A cancelled call may go on for this many milliseconds, since a new worker costs more. */
const GRACE = 150;
const GIB = 2 ** 30;

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(moduleUrl);
  if (!ok || !body) throw new Error(`the solver couldn't be loaded: status ${status}`);
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(body), { headers }));
}

/** All workers share one compiled module. */
async function setup(): Promise<Setup> {
  compiled ??= compile();
  compiled.catch(() => (compiled = undefined));
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  return { module: await compiled, memory: Math.min(1, deviceMemory / 8) * GIB };
}

export interface Options<Update> {
  signal?: AbortSignal;
  onUpdate?: (update: Update) => void;
}

export class WorkerQueue {
  #worker?: Worker;
  /** The file that the worker has open. */
  #text?: string;
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  readonly #endsWhenIdle: boolean;

  /** A worker never gives memory back, so one that runs long searches is ended when it is idle. */
  constructor({ endsWhenIdle = false } = {}) {
    this.#endsWhenIdle = endsWhenIdle;
  }

  /** Calls a method of the engine on the file `text`. Once it is cancelled, it never answers. */
  call<M extends Method, Update = never>(
    text: string,
    method: M,
    args: Parameters<Engine[M]>,
    options: Options<Update> = {},
  ): Promise<ReturnType<Engine[M]>> {
    const run = async () => {
      const attempt = () => this.#attempt({ text, method, args }, options);
      let reply = await attempt();
      if (reply.reply === "crashed") reply = await attempt();
      if (reply.reply === "value") return reply.value as ReturnType<Engine[M]>;
      throw new Error(
        reply.reply === "refused"
          ? reply.message
          : "the solver crashed, perhaps for lack of memory",
      );
    };
    const result = this.#last.then(run);
    this.#waiting++;
    this.#last = result
      .catch(() => undefined)
      .then(() => --this.#waiting === 0 && this.#endsWhenIdle && this.#end());
    return result;
  }

  async #attempt<Update>(call: Call, { signal, onUpdate }: Options<Update>): Promise<Reply> {
    signal?.throwIfAborted();
    const worker = (this.#worker ??= await this.#start());
    signal?.throwIfAborted();
    let timer: number | undefined;
    const finished = new AbortController();
    const reply = await new Promise<Reply>((resolve) => {
      const crash = () => resolve({ reply: "crashed" });
      signal?.addEventListener("abort", () => (timer = window.setTimeout(crash, GRACE)), finished);
      worker.onerror = crash;
      worker.onmessage = ({ data }: MessageEvent<object>) => {
        if ("reply" in data) resolve(data as Reply);
        else if (!signal?.aborted) onUpdate?.(data as Update);
      };
      worker.postMessage({ ...call, text: call.text === this.#text ? undefined : call.text });
    });
    finished.abort();
    clearTimeout(timer);
    this.#text = reply.reply === "value" ? call.text : undefined;
    if (reply.reply === "crashed") this.#end();
    signal?.throwIfAborted();
    return reply;
  }

  async #start(): Promise<Worker> {
    const settings = await setup();
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(settings);
    return worker;
  }

  #end(): void {
    this.#worker?.terminate();
    this.#worker = this.#text = undefined;
  }
}

/** For calls that take a moment: reading a file, an edit, a move. No search may delay them. */
export const editor = new WorkerQueue();

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}
