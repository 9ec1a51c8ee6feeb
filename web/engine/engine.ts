// The page's handle on the worker: requests as promises, and a restart after a crash or a hang.

import type { Method, Methods, Request, Response } from "./protocol";

/** Seconds of silence after which the worker counts as stuck. A busy one reports between passes. */
const patience = { firstTry: 8, secondTry: 40 };

interface Call {
  request: Request;
  retried: boolean;
  resolve(reply: unknown): void;
  reject(error: Error): void;
}

/** Asks the engine on behalf of one user. A call that a newer one cancels gives null. */
export type Session = <M extends Method>(
  method: M,
  params: Methods[M]["params"],
) => Promise<Methods[M]["reply"] | null>;

/** One worker, started when first needed and shared by any number of sessions. */
export class Engine {
  readonly #base: URL;
  readonly #calls = new Map<number, Call>();
  #module: Promise<WebAssembly.Module> | undefined;
  #worker: Worker | undefined;
  #lastId = 0;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  #silentSeconds = 0;

  /** `base` is the folder that holds worker.js and optplay.wasm. */
  constructor(base: URL) {
    this.#base = base;
  }

  openSession(): Session {
    const session = ++this.#lastId;
    return async (method, params) => {
      const module = await this.#compile();
      const request = { id: ++this.#lastId, session, method, params };
      const reply = await new Promise((resolve, reject) => {
        this.#send({ request, retried: false, resolve, reject }, module);
      });
      return reply as Methods[typeof method]["reply"] | null;
    };
  }

  // The module is compiled here so that it outlives a worker. It is not streamed, because that
  // needs a content type that plain file servers may not send.
  #compile(): Promise<WebAssembly.Module> {
    this.#module ??= fetch(new URL("optplay.wasm", this.#base))
      .then(async (response) => {
        if (!response.ok) throw new Error(`status ${response.status}`);
        return WebAssembly.compile(await response.arrayBuffer());
      })
      .catch((cause: Error) => {
        this.#module = undefined;
        throw new Error(`The engine could not be loaded (${cause.message}).`);
      });
    return this.#module;
  }

  #send(call: Call, module: WebAssembly.Module) {
    this.#worker ??= this.#spawn(module);
    if (this.#calls.size === 0) this.#silentSeconds = 0;
    this.#calls.set(call.request.id, call);
    this.#worker.postMessage(JSON.stringify(call.request));
  }

  #spawn(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("worker.js", this.#base));
    worker.postMessage(module);
    worker.onerror = (event) => this.#restart(module, event.message || "its script did not load");
    worker.onmessage = ({ data }: MessageEvent<string>) => {
      const response: Response = JSON.parse(data);
      this.#silentSeconds = 0;
      if (response.type === "crash") this.#restart(module, response.message);
      else if (response.type === "reply") this.#take(response.id)?.resolve(response.reply);
      else if (response.type === "error") this.#take(response.id)?.reject(new Error(response.message));
    };
    // Ticks are counted rather than the clock read, so that a laptop's sleep is not a hang.
    this.#watchdog = setInterval(() => {
      if (this.#isStuck(++this.#silentSeconds)) this.#restart(module, "it stopped answering");
    }, 1000);
    return worker;
  }

  #take(id: number): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    return call;
  }

  #isStuck(seconds: number): boolean {
    return [...this.#calls.values()].some((call) => seconds >= (call.retried ? patience.secondTry : patience.firstTry));
  }

  /** Replaces the worker. A call that is still wanted gets one more try, as it may be innocent. */
  #restart(module: WebAssembly.Module, cause: string) {
    clearInterval(this.#watchdog);
    if (this.#worker) {
      this.#worker.onerror = this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    const calls = [...this.#calls.values()];
    this.#calls.clear();
    for (const call of calls) {
      if (calls.some((other) => cancels(other.request, call.request))) call.resolve(null);
      else if (call.retried) call.reject(new Error(`The engine failed twice: ${cause}.`));
      else this.#send({ ...call, retried: true }, module);
    }
  }
}

function cancels(newer: Request, older: Request): boolean {
  return newer.id > older.id && newer.session === older.session && newer.method === older.method;
}
