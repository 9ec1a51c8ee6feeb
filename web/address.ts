// Keeps an experiment, the address and the history in step.
//
// Only the engine reads and writes a link, and that takes a moment. So each history entry also holds
// its experiment as plain state, which makes Back, Forward and a reload immediate.

import { batch, effect, signal } from "@preact/signals";
import { asSnapshot, leaveInTab, readDraft, type Snapshot, saveDraft, takeFromTab } from "./draft";
import type { Session } from "./engine/engine";
import type { Linked } from "./engine/protocol";
import type { Experiment } from "./experiment";

/** Chromium refuses an address of more than 2 MiB. */
export const longestFragment = 2_000_000;
/** Milliseconds between rewrites, each of two calls. Safari allows a hundred calls in ten seconds. */
const rewriteInterval = 320;

export class Address {
  /** Whether a link is still being read. */
  readonly opening = signal(false);
  /** Why the link in the address did not open. */
  readonly refusal = signal<string | undefined>(undefined);
  /** The versions that made the link and that opened it, if they differ. */
  readonly versions = signal<{ made: string; opened: string } | undefined>(undefined);
  /** Whether the experiment is too large for an address, which is then left empty. */
  readonly overflowed = signal(false);
  /** Whether the browser would not store the draft. */
  readonly unsaved = signal(false);

  readonly #experiment: Experiment;
  readonly #ask: Session;
  readonly #fallback: Linked;
  /** Tells the current history entry from all others. */
  #entry = 0;
  /** What the entry was opened with. Until that is edited it is no draft, and leaves the stored one alone. */
  #opened: Linked | undefined;
  /** What the address stands for, as JSON. */
  #written = "";
  /** What the editors held when a link began to be read. */
  #typedBeforeLink = "";
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Opens what the address holds, or else the draft, or else `fallback`. */
  constructor(experiment: Experiment, session: Session, fallback: Linked) {
    this.#experiment = experiment;
    this.#ask = session;
    this.#fallback = fallback;
    // Chromium drops a state that is set while a reload begins, so the tab's storage carries the text over that.
    const left = takeFromTab();
    const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isSameEntry = load?.type === "reload" || left?.entry === asSnapshot(history.state)?.entry;
    this.arrive(isSameEntry ? left : undefined);
    // Edits rewrite the current history entry, so typing adds none.
    effect(() => {
      if (experiment.linked.value) this.#timer ??= setTimeout(() => this.flush(), rewriteInterval);
    });
    // Leaving the page for the address bar or the reload button must find the last key there.
    addEventListener("blur", () => this.#timer && this.flush());
    addEventListener("pagehide", () => {
      if (!this.opening.value && !this.refusal.value) leaveInTab(this.#snapshot());
      this.#saveIfEdited();
    });
    // A page that comes back from the browser's cache goes on, so what it left would go stale.
    addEventListener("pageshow", takeFromTab);
    addEventListener("popstate", () => {
      this.#saveIfEdited();
      this.arrive();
    });
  }

  /** Opens the experiment of the current history entry. */
  async arrive(state = asSnapshot(history.state)) {
    const draft = readDraft();
    const fields = new URLSearchParams(location.hash.slice(1));
    this.#entry = state?.entry ?? Math.random();
    if (state) this.#open(draft?.entry === state.entry && draft.time > state.time ? draft.linked : state.linked);
    else if (/^#v\d+=/.test(location.hash)) await this.#openLink();
    else if (fields.has("ir") || fields.has("passes")) {
      this.#open({ ir: fields.get("ir") ?? "", passes: fields.get("passes") ?? "" });
    } else this.#open(draft?.linked ?? this.#fallback);
  }

  /** Opens another experiment in a new history entry, so that Back returns to this one, or else in its place. */
  visit(linked: Linked, { replace = false } = {}) {
    if (this.#isBehind()) this.#remember();
    this.#entry = Math.random();
    this.#open(linked);
    history[replace ? "replaceState" : "pushState"](this.#snapshot(), "", "#");
    this.flush();
  }

  /** Brings the address up to date. It gives the fragment, or "" if there can be none. */
  async flush(): Promise<string> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#leaveLinkIfEdited();
    if (this.opening.value) return "";
    const entry = this.#entry;
    const experiment = this.#experiment.linked.value;
    const isBehind = this.#isBehind();
    if (isBehind) this.#remember();
    // A failed engine is already reported beside the result.
    const reply = await this.#ask("encodeLink", { experiment }).catch(() => null);
    if (!reply) return "";
    const fragment = reply.fragment && reply.fragment.length <= longestFragment ? reply.fragment : "";
    if (isBehind && entry === this.#entry) {
      history.replaceState(history.state, "", fragment || "#");
      this.#written = JSON.stringify(experiment);
      this.overflowed.value = !fragment;
      this.refusal.value = undefined;
    }
    return fragment;
  }

  /** The whole link to the experiment, or "" if there can be none. */
  async link(): Promise<string> {
    const fragment = await this.flush();
    return fragment && new URL(fragment, location.href).href;
  }

  async #openLink() {
    const entry = this.#entry;
    if (!this.opening.value) this.#typedBeforeLink = typed(this.#experiment.linked.value);
    this.opening.value = true;
    const reply = await this.#ask("decodeLink", { url: location.hash }).catch(() => null);
    this.#leaveLinkIfEdited();
    if (entry !== this.#entry) return;
    if (!reply) return; // The engine has failed, and the page's "Try again" comes back here.
    const made = reply.experiment?.engine;
    batch(() => {
      this.#open(reply.experiment ?? readDraft()?.linked ?? this.#fallback);
      this.refusal.value = reply.refusal;
      this.versions.value = made && made !== reply.engine ? { made, opened: reply.engine } : undefined;
    });
    // The link stays as it came until something changes, so that it can be looked at or passed on.
    this.#written = JSON.stringify(this.#experiment.linked.value);
  }

  /** What is typed while a link waits for the engine must not be replaced by it. Back still leads to the link. */
  #leaveLinkIfEdited() {
    const linked = this.#experiment.linked.value;
    if (!this.opening.value || typed(linked) === this.#typedBeforeLink) return;
    this.visit(linked);
    this.#opened = undefined;
    this.#saveIfEdited();
  }

  #open(linked: Linked) {
    batch(() => {
      this.#experiment.open(linked);
      this.opening.value = this.overflowed.value = this.unsaved.value = false;
      this.refusal.value = this.versions.value = undefined;
    });
    this.#opened = this.#experiment.linked.value;
    this.#written = "";
  }

  #isBehind(): boolean {
    return !this.opening.value && JSON.stringify(this.#experiment.linked.value) !== this.#written;
  }

  #snapshot(): Snapshot {
    return { linked: this.#experiment.linked.value, entry: this.#entry, time: Date.now() };
  }

  #remember() {
    try {
      history.replaceState(this.#snapshot(), "");
    } catch {
      history.replaceState(null, ""); // It is past the browser's limit, and an older state would be wrong.
    }
    this.#saveIfEdited();
  }

  #saveIfEdited() {
    const snapshot = this.#snapshot();
    if (this.opening.value || (this.#opened && typed(snapshot.linked) === typed(this.#opened))) return;
    this.#opened = undefined;
    this.unsaved.value = !saveDraft(snapshot);
  }
}

/** All that was typed. To select a step or a view is no edit. */
export function typed({ ir, passes, rules = "", with: second }: Linked): string {
  return JSON.stringify([ir, passes, rules, second]);
}
