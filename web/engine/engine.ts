// A handle on the worker: requests as promises, and a restart after a crash or a hang.

import type { Method, Methods, Request, Response } from "./protocol";
import { sessionOver } from "./results";

/** Seconds of silence after which the worker counts as stuck. A busy one reports between passes. */
const patience = { firstTry: 8, secondTry: 40 };
/** After a request of this many characters, a slow pass is likelier than a hang, so a first try gets the longer time. */
const largeRequest = 200_000;

interface Call {
  request: Request;
  text?: string;
  retried: boolean;
  resolve(answer: { reply: unknown; text?: string }): void;
  reject(error: Error): void;
  onProgress?(reply: never): void;
  onWorking?(done: number): void;
}

/** Asks the engine on behalf of one user. A call that a newer one cancels gives null. */
export type Session = <M extends Method>(
  method: M,
  params: Methods[M]["params"],
  onProgress?: (reply: Methods[M]["reply"]) => void,
  /** Hears what share of a long call is done, from 0 to 1. */
  onWorking?: (done: number) => void,
) => Promise<Methods[M]["reply"] | null>;

/** What differs between a browser and Node. */
export interface Host {
  compile(): Promise<WebAssembly.Module>;
  /** Starts a worker. `receive` hears each response as text, and a crash if the worker fails. */
  spawn(receive: (message: string) => void): Thread;
}

export interface Thread {
  post(message: WebAssembly.Module | string): void;
  terminate(): void;
}

/** One worker, started when first needed and shared by any number of sessions. */
export class Engine {
  readonly #host: Host;
  readonly #calls = new Map<number, Call>();
  #module: Promise<WebAssembly.Module> | undefined;
  #worker: Thread | undefined;
  #lastId = 0;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  #silentSeconds = 0;
  readonly #onRestart: ((cause: string) => void) | undefined;
  /** Whether this worker was sent a large request, or has been at work for long and still answered. */
  #hasLargeWork = false;

  /** `onRestart` hears why a worker was replaced. */
  constructor(host: Host, onRestart?: (cause: string) => void) {
    this.#host = host;
    this.#onRestart = onRestart;
  }

  openSession(): Session {
    const session = ++this.#lastId;
    return sessionOver(async (method, params, extras) => {
      const module = await this.#compile();
      const request = { id: ++this.#lastId, session, method, params };
      return new Promise((resolve, reject) =>
        this.#send({ request, retried: false, resolve, reject, ...extras }, module),
      );
    });
  }

  /** Fetches and compiles the engine, as the first request also does. */
  async load() {
    await this.#compile();
  }

  // The module is compiled here so that it outlives a worker.
  #compile(): Promise<WebAssembly.Module> {
    this.#module ??= this.#host.compile().catch((cause: Error) => {
      this.#module = undefined;
      throw new Error(`The engine could not be loaded (${cause.message}).`, { cause });
    });
    return this.#module;
  }

  #send(call: Call, module: WebAssembly.Module) {
    this.#worker ??= this.#spawn(module);
    if (this.#calls.size === 0) this.#watch(module);
    this.#calls.set(call.request.id, call);
    const message = JSON.stringify(call.request) + (call.text ? `\n${call.text}` : "");
    this.#hasLargeWork ||= message.length > largeRequest;
    this.#worker.post(message);
  }

  #spawn(module: WebAssembly.Module): Thread {
    const worker = this.#host.spawn((message) => {
      if (worker !== this.#worker) return;
      const lineEnd = message.indexOf("\n");
      const response: Response = JSON.parse(lineEnd < 0 ? message : message.slice(0, lineEnd));
      const text = lineEnd < 0 ? undefined : message.slice(lineEnd + 1);
      this.#silentSeconds = 0;
      if (response.type === "crash") this.#restart(module, response.message);
      else if (response.type === "reply") this.#take(response.id)?.resolve({ reply: response.reply, text });
      else if (response.type === "progress") this.#calls.get(response.id)?.onProgress?.(response.reply as never);
      else if (response.type === "error") this.#take(response.id)?.reject(new Error(response.message));
      else if (response.done) this.#calls.get(response.id)?.onWorking?.(response.done);
    });
    worker.post(module);
    return worker;
  }

  /** The watchdog runs only while calls wait. In Node, it is also what keeps the process alive. */
  #watch(module: WebAssembly.Module) {
    this.#silentSeconds = 0;
    let busySeconds = 0;
    // Ticks are counted rather than the clock read, so that a laptop's sleep is not a hang.
    this.#watchdog = setInterval(() => {
      const seconds = ++this.#silentSeconds;
      this.#hasLargeWork ||= ++busySeconds - seconds >= patience.firstTry;
      if (this.#isStuck(seconds)) this.#restart(module, `it stopped answering for the limit of ${seconds} seconds`);
    }, 1000);
  }

  #take(id: number): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (this.#calls.size === 0) clearInterval(this.#watchdog);
    return call;
  }

  #isStuck(seconds: number): boolean {
    const calls = [...this.#calls.values()];
    const isWorthWaiting = (call: Call) => call.retried || (this.#hasLargeWork && isWanted(call, calls));
    return calls.some((call) => seconds >= (isWorthWaiting(call) ? patience.secondTry : patience.firstTry));
  }

  /** Replaces the worker. A call that is still wanted gets one more try, as it may be innocent. */
  #restart(module: WebAssembly.Module, cause: string) {
    clearInterval(this.#watchdog);
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#hasLargeWork = false;
    const calls = [...this.#calls.values()];
    this.#calls.clear();
    this.#onRestart?.(cause);
    for (const call of calls) {
      if (!isWanted(call, calls)) call.resolve({ reply: null });
      else if (call.retried) call.reject(new Error(`The engine failed twice: ${cause}.`));
      else this.#send({ ...call, retried: true }, module);
    }
  }
}

function isWanted(call: Call, all: Call[]): boolean {
  return !all.some((other) => cancels(other.request, call.request));
}

function cancels(newer: Request, older: Request): boolean {
  return newer.id > older.id && newer.session === older.session && newer.method === older.method;
}
