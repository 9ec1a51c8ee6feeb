// The page's handle on clang: whether it is here, fetching it, and compiling one program at a time in a worker.

import { type ReadonlySignal, signal } from "@preact/signals";
import type { Compiled } from "./clang";
import { failure } from "./diagnostics";
import type { Program } from "./options";
import { bytesOf, type Manifest, Store } from "./store";
import type { Loaded, Reply } from "./worker";

export type { Compiled } from "./clang";
export type { Diagnostic } from "./diagnostics";

/** Null in a site that is built without the compiler. The build fills it in. */
declare const COMPILER: Manifest | null;

export type CompilerState =
  | { kind: "absent" }
  | { kind: "needed"; bytes: number }
  | { kind: "fetching"; done: number; bytes: number }
  | { kind: "ready" }
  | { kind: "failed"; message: string };

/** How long one run of clang may take. C++ gets longer, since its headers alone can take seconds. */
const mostSeconds = { c: 15, "c++": 40 };

interface Job {
  program: Program;
  onIR?: (early: Compiled) => void;
  resolve(compiled: Compiled): void;
  reject(reason: unknown): void;
  /** Set while the worker has the job. */
  timer?: ReturnType<typeof setTimeout>;
  early?: Compiled;
}

class Compiler {
  readonly #store = COMPILER && new Store(COMPILER, new URL("..", import.meta.url));
  readonly #state = signal<CompilerState>(
    this.#store ? { kind: "needed", bytes: this.#store.bytes } : { kind: "absent" },
  );
  readonly state: ReadonlySignal<CompilerState> = this.#state;
  /** Settles once `state` tells whether the compiler was kept on an earlier visit. */
  readonly checked = this.#look();

  #download?: AbortController;
  #loaded?: Loaded;
  #worker?: Worker;
  #phase: "stopped" | "starting" | "started" = "stopped";
  #job?: Job;

  /** Downloads what is missing, which the user has agreed to. A failure shows in `state`. */
  async fetch(): Promise<void> {
    const store = this.#store;
    if (!store || this.#download || this.#state.peek().kind === "ready") return;
    const download = new AbortController();
    const show = (state: CompilerState) => {
      if (!download.signal.aborted) this.#state.value = state;
    };
    this.#download = download;
    show({ kind: "fetching", done: 0, bytes: store.bytes });
    let outcome: CompilerState = { kind: "ready" };
    try {
      await store.download(download.signal, (done) => show({ kind: "fetching", done, bytes: store.bytes }));
    } catch (error) {
      outcome = { kind: "failed", message: `The download of clang stopped: ${(error as Error).message}.` };
    }
    if (this.#download === download) this.#download = undefined;
    show(outcome);
    this.#advance();
  }

  /** Stops the download. The parts that are whole stay for the next one. */
  cancel() {
    const state = this.#state.peek();
    if (state.kind !== "fetching") return;
    this.#download?.abort();
    this.#download = undefined;
    this.#state.value = { kind: "needed", bytes: state.bytes };
    void this.#look();
  }

  /**
   * Waits until the compiler is ready, and never fetches it. It rejects only with an AbortError: when `signal` aborts,
   * or a newer compile takes its place. Any other failure is a diagnostic.
   * @param onIR is given the result without `located`, which takes as long again
   */
  compile(program: Program, signal?: AbortSignal, onIR?: (early: Compiled) => void): Promise<Compiled> {
    if (!this.#store) return Promise.resolve(failure("This site was built without the compiler."));
    if (signal?.aborted) return Promise.reject(superseded());
    this.#abandon();
    const { text, language, target, flags, level } = program;
    return new Promise((resolve, reject) => {
      const job = { program: { text, language, target, flags, level }, onIR, resolve, reject };
      this.#job = job;
      signal?.addEventListener("abort", () => this.#job === job && this.#abandon(), { once: true });
      this.#advance();
    });
  }

  /** Another tab may have fetched the compiler, so this is asked again whenever it is wanted. */
  async #look() {
    const missing = await this.#store?.missing();
    const state = this.#state.peek();
    if (!missing || state.kind !== "needed") return;
    const bytes = bytesOf(missing);
    if (bytes === state.bytes) return;
    this.#state.value = bytes ? { kind: "needed", bytes } : { kind: "ready" };
    if (!bytes) this.#advance();
  }

  /** Takes the next step towards the result of the job that waits. */
  #advance() {
    const job = this.#job;
    if (!job || job.timer) return;
    const { kind } = this.#state.peek();
    if (kind === "needed") void this.#look();
    if (kind !== "ready") return;
    if (this.#phase === "stopped") void this.#start();
    if (this.#phase !== "started") return;
    this.#worker?.postMessage(job.program);
    this.#watch(job);
  }

  async #start() {
    this.#phase = "starting";
    const clang = this.#loaded ?? (await this.#store?.read().catch(() => undefined));
    if (!clang) return this.#fail("The browser has lost some of its copy of clang.");
    this.#worker = new Worker(new URL("./source-worker.js", import.meta.url));
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#receive({ broken: event.message || "its script did not load" });
    this.#worker.postMessage(clang);
  }

  #receive(reply: Reply) {
    if ("broken" in reply) {
      this.#fail(`This browser could not start clang: ${reply.broken}.`);
    } else if ("loaded" in reply) {
      this.#loaded = reply.loaded;
      this.#phase = "started";
      this.#advance();
    } else if ("compiled" in reply) {
      this.#takeJob()?.resolve(reply.compiled);
    } else if (this.#job) {
      this.#job.early = reply.early;
      this.#watch(this.#job);
      this.#job.onIR?.(reply.early);
    }
  }

  #watch(job: Job) {
    const seconds = mostSeconds[job.program.language] ?? mostSeconds.c;
    const message = `clang was stopped after ${seconds} seconds. Does a macro or a template expand without end?`;
    clearTimeout(job.timer);
    job.timer = setTimeout(() => {
      this.#stop();
      this.#takeJob()?.resolve(job.early ?? failure(message));
    }, seconds * 1000);
  }

  #takeJob(): Job | undefined {
    const job = this.#job;
    clearTimeout(job?.timer);
    this.#job = undefined;
    return job;
  }

  /** Clang cannot be interrupted, so a worker that has begun is replaced. */
  #abandon() {
    if (this.#job?.timer) this.#stop();
    this.#takeJob()?.reject(superseded());
  }

  #stop() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#phase = "stopped";
  }

  /** The job waits on, for `fetch` to try again. */
  #fail(message: string) {
    this.#stop();
    if (this.#job) {
      clearTimeout(this.#job.timer);
      this.#job.timer = undefined;
    }
    this.#state.value = { kind: "failed", message };
  }
}

function superseded() {
  return new DOMException("the compile is no longer wanted", "AbortError");
}

export const compiler = new Compiler();
