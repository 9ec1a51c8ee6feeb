// Keeps an experiment, the address, the history and the draft in step.

import { batch, type Signal, signal } from "@preact/signals";
import { Draft, isEdit, type Origin } from "./draft";
import type { Session } from "./engine/engine";
import type { Linked } from "./engine/protocol";
import { Entries, type Snapshot } from "./entries";
import type { Experiment } from "./experiment";
import { joinLook } from "./look";
import { type Kept, lastKept } from "./recent";

/** Chromium refuses an address of more than 2 MiB. */
export const longestFragment = 2_000_000;
/** Milliseconds between rewrites of the address while it keeps changing. That leaves some of the history's budget. */
const rewriteInterval = 500;
/** About how fast a slow machine writes a link. */
const charactersPerMillisecond = 2000;

export class Address {
  /** Whether a link or a draft is still being read. */
  readonly opening: Signal<boolean>;
  /** Why the link in the address did not open. */
  readonly refusal = signal<string | undefined>(undefined);
  /** The versions that made the link and that opened it, if they differ. */
  readonly versions = signal<{ made: string; opened: string } | undefined>(undefined);
  /** Whether the experiment is too large for an address, which is then left empty. */
  readonly overflowed = signal(false);
  /** The Markdown of the open lesson, unless that is built in. Links and history entries hold it, and drafts do not. */
  readonly lesson = signal<string | undefined>(undefined);
  readonly draft: Draft;

  readonly #experiment: Experiment;
  readonly #ask: Session;
  readonly #fallback: Linked;
  readonly #entries = new Entries();
  /** Tells the current history entry from all others. */
  #entry = 0;
  /** What the address stands for, as JSON. */
  #written = "";
  /** The latest request for a link, which all who want the same share, since a second would cancel it. */
  #encoding: { json: string; fragment: Promise<string | undefined> } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Opens what the address holds, or else the experiment that was last edited, or else `fallback`. */
  constructor(experiment: Experiment, session: Session, fallback: Linked) {
    this.#experiment = experiment;
    this.#ask = session;
    this.#fallback = fallback;
    this.opening = experiment.isOpening;
    this.draft = new Draft(experiment);
    this.arrive(this.#entries.afterLoad());
    let last = experiment.linked.peek();
    experiment.linked.subscribe((linked) => {
      if (this.opening.peek() && isEdit(last, linked)) this.#stayWithEdit();
      last = linked;
      this.#flushSoon();
    });
    this.lesson.subscribe(() => this.#flushSoon());
    // Leaving the page for the address bar or the reload button must find the last key there.
    addEventListener("blur", () => this.#timer && this.#flush());
    addEventListener("pagehide", () => {
      if (!this.opening.value && !this.refusal.value) this.#entries.unload(this.#snapshot());
    });
    addEventListener("popstate", () => {
      this.#entries.leave(this.opening.value ? undefined : this.#snapshot());
      this.arrive();
    });
  }

  /** Opens the experiment of the current history entry. */
  async arrive(state = this.#entries.current()) {
    const fields = new URLSearchParams(location.hash.slice(1));
    this.#entry = state?.entry ?? Math.random();
    // A link in a lesson's prose changes only the fragment, and the lesson stays open.
    if (!new URLSearchParams(location.search).has("lesson")) this.lesson.value = undefined;
    const isForEngine = fields.has("source") || /^#(v\d+=|(v\d+|ir|passes|source|language)%3D)/i.test(location.hash);
    if (state) {
      this.lesson.value = state.lesson;
      this.#open(state.linked, { version: state.version });
    } else if (isForEngine) await this.#openLink();
    else if (fields.has("ir") || fields.has("passes")) {
      this.#openUntagged({ ir: fields.get("ir") ?? "", passes: fields.get("passes") ?? "" });
      // This form has no place for a view.
      if (!fields.get("passes")) this.#experiment.showProofIfPaired();
    } else await this.#openLast();
  }

  /** Opens another experiment in a new history entry, so that Back returns to this one, or else in its place. */
  visit(linked: Linked, { replace = false, ...origin }: Origin & { replace?: boolean } = {}) {
    const isFresh = !origin.version && linked.look === undefined;
    const look = isFresh ? joinLook(this.#experiment.display.value) : linked.look;
    if (!replace) this.#leaveEntry();
    this.#entry = Math.random();
    this.#open({ ...linked, look }, origin);
    if (replace) this.#entries.replace({ state: this.#snapshot(), hash: "" });
    else this.#entries.push(this.#snapshot());
  }

  /** Opens a kept experiment as it was left. */
  reopen({ linked, key, time }: Kept) {
    this.visit(linked, { version: { key, time } });
  }

  /** Sets the query of the address. */
  setQuery(search: string) {
    this.#entries.replace({ search });
  }

  /** The whole link to the experiment, or "" if there can be none. It throws if the engine fails. */
  async link(): Promise<string> {
    let fragment: string | undefined;
    while (fragment === undefined && !this.opening.value) fragment = await this.#update();
    return fragment ? this.#entries.urlWith(fragment) : "";
  }

  /** Edits rewrite the current history entry, so typing adds none. */
  #flushSoon() {
    // To write the link of a long text holds the engine up, so that waits until the reader has paused for as long.
    const pause = this.#experiment.ir.peek().length / charactersPerMillisecond;
    if (pause > rewriteInterval) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
    this.#timer ??= setTimeout(() => this.#flush(), Math.max(pause, rewriteInterval));
  }

  #flush() {
    // A failed engine is already reported beside the result, and the entry can do without a link.
    this.#update().catch(() => this.opening.value || this.#entries.replace({ state: this.#snapshot() }));
  }

  /** Brings the entry up to date. It gives the fragment, "" if there can be none, or nothing if it was overtaken. */
  async #update(): Promise<string | undefined> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.opening.value) return undefined;
    const state = this.#snapshot();
    const json = contentOf(state);
    const fragment = await this.#encode({ ...this.#experiment.linked.value, lesson: state.lesson }, json);
    if (fragment === undefined || state.entry !== this.#entry) return undefined;
    if (json !== this.#written) {
      this.#entries.replace({ state, hash: fragment });
      this.#written = json;
      this.overflowed.value = !fragment;
      this.refusal.value = undefined;
    }
    return fragment;
  }

  #encode(experiment: Linked, json: string): Promise<string | undefined> {
    if (this.#encoding?.json === json) return this.#encoding.fragment;
    const fragment = this.#ask("encodeLink", { experiment })
      .then((reply) => {
        if (!reply) return undefined;
        return reply.fragment && reply.fragment.length <= longestFragment ? reply.fragment : "";
      })
      .finally(() => {
        if (this.#encoding?.fragment === fragment) this.#encoding = undefined;
      });
    this.#encoding = { json, fragment };
    return fragment;
  }

  async #openLink() {
    const entry = this.#entry;
    this.opening.value = true;
    const reply = await this.#ask("decodeLink", { url: location.hash }).catch((error: Error) =>
      this.#experiment.fail(error),
    );
    // If the engine has failed, the page's "Try again" comes back here.
    if (!reply || entry !== this.#entry) return;
    if (reply.experiment?.lesson) this.lesson.value = reply.experiment.lesson;
    if (reply.experiment) this.#openUntagged(reply.experiment);
    else await this.#openLast();
    if (entry !== this.#entry) return;
    const made = reply.experiment?.engine;
    this.refusal.value = reply.refusal;
    this.versions.value = made && made !== reply.engine ? { made, opened: reply.engine } : undefined;
    // The link stays as it came until something changes, so that it can be looked at or passed on.
    this.#written = contentOf(this.#snapshot());
  }

  async #openLast() {
    const entry = this.#entry;
    this.opening.value = true;
    const last = await lastKept();
    if (entry !== this.#entry) return;
    this.#open(last?.linked ?? this.#fallback, {
      version: last && { key: last.key, time: last.time },
      isOffered: true,
    });
    if (!location.hash) this.#entries.replace({ state: this.#snapshot() });
  }

  /** An entry must have its number before it is left, or its last keys could not be found again. */
  #openUntagged(linked: Linked) {
    this.#open(linked, {});
    this.#entries.replace({ state: this.#snapshot() });
  }

  #open(linked: Linked, origin: Origin) {
    batch(() => {
      if (origin.isUndoable) this.#experiment.restore(linked);
      else this.#experiment.open(linked);
      this.draft.begin(origin);
      this.opening.value = this.overflowed.value = false;
      this.refusal.value = this.versions.value = undefined;
    });
    this.#written = "";
    this.#flushSoon();
  }

  /** What is typed while a link waits for the engine must not be replaced by it. Back still leads to the link. */
  #stayWithEdit() {
    this.#leaveEntry();
    this.#entry = Math.random();
    this.#written = "";
    this.opening.value = false;
    this.#entries.push(this.#snapshot());
    this.#experiment.run(); // Nothing was run while the link waited.
  }

  #leaveEntry() {
    const last = this.opening.peek() ? undefined : this.#snapshot();
    if (last && contentOf(last) !== this.#written) this.#entries.replace({ state: last });
    this.#entries.leave(last);
  }

  #snapshot(): Snapshot {
    const [linked, lesson] = [this.#experiment.kept.peek(), this.lesson.peek()];
    return { linked, lesson, entry: this.#entry, version: this.draft.version };
  }
}

/** The same for two entries that have the same link. */
function contentOf({ linked, lesson }: Snapshot): string {
  return JSON.stringify([linked, lesson]);
}
