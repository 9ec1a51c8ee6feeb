// The tab's history. Each entry holds its experiment as plain state, which makes Back, Forward and a reload immediate.
//
// A browser limits how often the history is written, and an entry cannot be written once it has been left. What an
// entry has missed waits in the tab's own storage, which no other tab reads or writes.

import type { Linked } from "./engine/protocol";
import type { Version } from "./recent";
import { holdsExperiment, read, remove, storageName, write } from "./storage";

/** An experiment as it stood in one history entry. */
export interface Snapshot {
  linked: Linked;
  /** Tells the entry from the tab's others. */
  entry: number;
  version?: Version;
  /** The Markdown of the lesson beside it, unless that is built in. */
  lesson?: string;
}

interface Change {
  state?: Snapshot;
  search?: string;
  hash?: string;
}

/** Safari has allowed as few as 100 writes in 30 seconds. A burst, and then one each interval, makes at most 95. */
const budget = { burst: 20, interval: 400 };

export class Entries {
  /** What is yet to be written to the current entry. */
  #pending: Change | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #allowance = budget.burst;
  #allowanceAt = performance.now();
  /** The state that the current entry is known to have. */
  #written: Snapshot | undefined;
  /** The same as in the tab's storage, in case that is full. */
  readonly #missed = new Map<number, Snapshot>();

  constructor() {
    // A page that comes back from the browser's cache goes on, so what it left would go stale.
    addEventListener("pageshow", ({ persisted }) => persisted && remove("sessionStorage", storageName));
  }

  /** The experiment of the current entry, if it has had one. */
  current(): Snapshot | undefined {
    const entry = history.state?.entry;
    return asSnapshot(this.#missed.get(entry) ?? read("sessionStorage", nameOf(entry)) ?? history.state);
  }

  /** As `current`, for a page that has just loaded. Chromium drops a state that is set while a reload begins. */
  afterLoad(): Snapshot | undefined {
    const last = asSnapshot(read("sessionStorage", storageName));
    remove("sessionStorage", storageName);
    if (last) this.#setAside(last);
    const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return (load?.type === "reload" && last) || this.current();
  }

  /** The address as it is about to be, with another fragment. */
  urlWith(hash: string): string {
    return Object.assign(new URL(location.href), { search: this.#pending?.search ?? location.search, hash }).href;
  }

  /** Rewrites the current entry, as soon as the budget allows. */
  replace(change: Change) {
    this.#pending = { ...this.#pending, ...change };
    this.#writePending();
  }

  /** Adds an entry with no fragment. Past the budget, it takes the place of the current one. */
  push(state: Snapshot) {
    this.#pending = { state, hash: "" };
    this.#writePending("pushState");
  }

  /** Keeps the last state of an entry that is being left, or has been. */
  leave(last: Snapshot | undefined) {
    if (last && last.linked !== this.#written?.linked) this.#setAside(last);
    this.#pending = this.#written = undefined;
  }

  /** As `leave`, when the page itself goes. */
  unload(last: Snapshot) {
    write("sessionStorage", storageName, last);
  }

  #setAside(snapshot: Snapshot) {
    this.#missed.set(snapshot.entry, snapshot);
    remove("sessionStorage", nameOf(snapshot.entry)); // If the write fails, an older one would be wrong.
    write("sessionStorage", nameOf(snapshot.entry), snapshot);
  }

  #writePending(method: "pushState" | "replaceState" = "replaceState") {
    clearTimeout(this.#timer);
    if (!this.#pending) return;
    const { state, hash = location.hash } = this.#pending;
    const url = this.urlWith(hash);
    if (this.#write(method, state ?? history.state, url)) {
      this.#pending = undefined;
      if (state) this.#noteWritten(state);
    } else if (state && this.#write(method, { entry: state.entry }, url)) {
      // The state is past the browser's limit.
      this.#pending = undefined;
      this.#setAside(state);
    } else this.#timer = setTimeout(() => this.#writePending(), 2 * budget.interval);
  }

  #noteWritten(state: Snapshot) {
    this.#written = state;
    this.#missed.delete(state.entry);
    remove("sessionStorage", nameOf(state.entry));
  }

  /** Reports whether the budget and the browser allowed it. */
  #write(method: "pushState" | "replaceState", state: unknown, url: string): boolean {
    const now = performance.now();
    this.#allowance = Math.min(this.#allowance + (now - this.#allowanceAt) / budget.interval, budget.burst);
    this.#allowanceAt = now;
    if (this.#allowance < 1) return false;
    this.#allowance--;
    try {
      history[method](state, "", url);
      return true;
    } catch {
      return false;
    }
  }
}

const nameOf = (entry: number) => `${storageName} ${entry}`;

function asSnapshot(value: unknown): Snapshot | undefined {
  if (!holdsExperiment(value)) return undefined;
  // In release 0.1.0 an entry had a time and no version, and its number is the key that its draft is moved to.
  const { time, ...snapshot } = value as Snapshot & { time?: number };
  return time ? { ...snapshot, version: { key: String(snapshot.entry), time } } : snapshot;
}
