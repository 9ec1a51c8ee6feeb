// Keeps the open experiment among the recent ones, from its first edit on.
//
// No tab may write over another's work. So an experiment goes on under the key that it was kept under only if no
// other tab has that open, and nobody has edited it since. Otherwise its first edit gives it a new key.

import { signal } from "@preact/signals";
import type { Linked } from "./engine/protocol";
import { type Experiment, typingPause } from "./experiment";
import { forget, type Kept, keep, keepAtOnce, keptUnder, type Version } from "./recent";
import { functionsInSource, isSameProgram, typedOf } from "./source/state";
import { storageName } from "./storage";

/** All that can be typed. To select a step or a view is no edit. */
const texts = ["ir", "passes", "rules", "with", "withOutput"] as const satisfies (keyof Linked)[];

/** The same for two experiments whose texts are the same. */
export function typed(linked: Linked): string {
  return JSON.stringify([texts.map((name) => linked[name] || ""), typedOf(linked.source)]);
}

/** Nor is it an edit to open or close a comparison. */
export function isEdit(before: Linked, after: Linked): boolean {
  const hasSource = before.source?.text || after.source?.text;
  if (hasSource && !isSameProgram(before.source, after.source)) return true;
  const isSameKind = before.compare === after.compare;
  return texts.some((name) => (before[name] || "") !== (after[name] || "") && (isSameKind || !name.startsWith("with")));
}

/** It needs no engine, and takes IR that does not parse. */
export function functionsIn(ir: string): string[] {
  return [...ir.matchAll(/^[ \t]*define\b[^@\n]*(@(?:"[^"\n]*"|[-\w$.]+))/gm)].map(([, name = ""]) => name);
}

/** Where an experiment that is opened comes from. */
export interface Origin {
  /** What it is a copy of, if it is kept. */
  version?: Version;
  /** Whether the page opened on it unasked, so that the user may only want its room. */
  isOffered?: boolean;
  /** Whether it is to be kept before any edit, as a file is. */
  isWork?: boolean;
  /** Whether it was made from the experiment before it, so that Undo in an editor leads back. */
  isUndoable?: boolean;
}

export class Draft {
  /** Whether the browser would not keep the last edit. */
  readonly unsaved = signal(false);

  readonly #experiment: Experiment;
  #origin: Origin = {};
  /** Whether the origin's key is this tab's to write. */
  #isOwn = false;
  #seen: Linked;
  /** What has changed and is not yet in the database, by key. */
  readonly #waiting = new Map<string, Kept>();
  #saving: Promise<void> | undefined;

  constructor(experiment: Experiment) {
    this.#experiment = experiment;
    this.#seen = experiment.kept.peek();
    experiment.kept.subscribe((linked) => this.#notice(linked));
    addEventListener("pagehide", () => this.#leave());
    // A phone may end a hidden page with no further word.
    document.addEventListener("visibilitychange", () => document.hidden && this.#leave());
  }

  /** What the open experiment is kept as, or was copied from. */
  get version(): Version | undefined {
    return this.#origin.version;
  }

  /** Takes up the experiment that has just been opened. Call it in the same batch. */
  begin(origin: Origin) {
    this.#seen = this.#experiment.kept.peek();
    this.#origin = origin;
    this.#isOwn = this.unsaved.value = false;
    if (origin.isWork) this.#edit();
    else if (origin.version) this.#claim(origin, origin.version);
  }

  /** Waits until every change has been saved, or could not be. */
  async saved() {
    while (this.#saving) await this.#saving;
  }

  /** Deletes a kept experiment. If it is the open one, only another edit keeps it again. */
  forget(key: string): Promise<void> {
    if (key === this.version?.key) this.begin({});
    this.#waiting.delete(key);
    return forget(key);
  }

  async #claim(origin: Origin, { key, time }: Version) {
    const isFree = await hold(key);
    const latest = this.#waiting.get(key) ?? (await keptUnder(key));
    if (origin === this.#origin) this.#isOwn = isFree && latest?.time === time;
  }

  #notice(linked: Linked) {
    const before = this.#seen;
    this.#seen = linked;
    if (!isEdit(before, linked)) {
      if (this.#isOwn && linked !== before) this.#enqueue();
      return;
    }
    if (this.#origin.isOffered && !shareFunctions(before, linked)) this.#isOwn = false;
    this.#edit();
  }

  #edit() {
    const key = (this.#isOwn && this.version?.key) || String(Math.random());
    hold(key);
    this.#isOwn = true;
    this.#origin = { version: { key, time: Date.now() } };
    this.#enqueue();
  }

  #enqueue() {
    const version = this.version;
    if (!version) return;
    this.#waiting.set(version.key, { key: version.key, time: version.time, linked: this.#seen });
    this.#saving ??= this.#save();
  }

  /** What cannot be saved goes on waiting, for the next change. */
  async #save() {
    await new Promise((resolve) => setTimeout(resolve, typingPause(this.#seen)));
    const tried = [...this.#waiting.values()];
    for (const kept of tried) {
      const isSaved = await keep(kept).then(
        () => true,
        () => false,
      );
      if (isSaved && this.#waiting.get(kept.key) === kept) this.#waiting.delete(kept.key);
      if (kept.key === this.version?.key) this.unsaved.value = !isSaved;
    }
    const hasNews = [...this.#waiting.values()].some((kept) => !tried.includes(kept));
    this.#saving = hasNews ? this.#save() : undefined;
  }

  #leave() {
    for (const kept of this.#waiting.values()) keepAtOnce(kept);
  }
}

/** It goes by the source if that is what changed, since the IR follows only later. */
function shareFunctions(first: Linked, second: Linked): boolean {
  const isOfSource = first.source?.text !== second.source?.text;
  const namesIn = ({ ir, source }: Linked) => (isOfSource ? functionsInSource(source?.text ?? "") : functionsIn(ir));
  return overlap(namesIn(first), namesIn(second));
}

export function overlap(first: string[], second: string[]): boolean {
  const names = new Set(first);
  return second.some((name) => names.has(name));
}

const held = new Map<string, Promise<boolean>>();

/** Takes a key for as long as the page lives, and reports whether it could. Plain HTTP has no locks, and so never can. */
function hold(key: string): Promise<boolean> {
  const holding =
    held.get(key) ??
    new Promise<boolean>((resolve) => {
      const keepForEver = (lock: Lock | null) => {
        resolve(lock !== null);
        return lock && new Promise(() => {});
      };
      if (!navigator.locks) resolve(false);
      else
        navigator.locks
          .request(`${storageName} ${key}`, { ifAvailable: true }, keepForEver)
          .catch(() => resolve(false));
    });
  held.set(key, holding);
  return holding;
}
