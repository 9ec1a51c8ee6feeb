// Until the engine has arrived, answers from the replies that it gave while the site was built.
//
// A reply is found by the whole of its request, so it is never given for other texts. All that this knows of the
// messages is where they name a run. A recorded run has a negative number, which the page goes on using: once the
// engine is there it makes that run too, and requests about it are renumbered on their way. So nothing is drawn twice.

import { signal } from "@preact/signals";
import type { Engine, Session } from "./engine";
import type { Method, Outcome } from "./protocol";

/** Replies, by the key of their request. */
export type Recording = Record<string, unknown>;

export function keyOf(method: Method, params: unknown): string {
  return `${method} ${JSON.stringify(params)}`;
}

export function isRecorded(run: number): boolean {
  return run < 0;
}

/** The number of the run that a reply brings, if it does. */
export function runIn(reply: unknown): number | undefined {
  return (reply as Outcome | null)?.result?.run;
}

/** Gives parameters that name each recorded run by the engine's number for it. */
export function renumbered<Params>(params: Params, numbers: Map<unknown, number>): Params {
  const runs = Object.entries(params ?? {}).filter(([name, run]) => /^(run|from)$/.test(name) && numbers.has(run));
  if (runs.length === 0) return params;
  return { ...params, ...Object.fromEntries(runs.map(([name, run]) => [name, numbers.get(run)])) };
}

export class Playback {
  /** Whether the engine has arrived, and has made the runs that were answered without it. */
  readonly isLive = signal(false);
  /** Why the engine did not arrive. */
  readonly failure = signal<string | undefined>(undefined);

  readonly #engine: Engine;
  /** It is dropped when the engine arrives. */
  #replies: Recording | undefined;
  /** For each session, how to make its last recorded run. */
  readonly #owed = new Map<Session, () => Promise<void>>();
  readonly #numbers = new Map<unknown, number>();
  #goingLive: Promise<void> | undefined;

  constructor(engine: Engine, recording: Recording) {
    this.#engine = engine;
    this.#replies = recording;
  }

  openSession(): Session {
    const live = this.#engine.openSession();
    /** Counts the recorded replies to each method, since one cancels the requests that wait before it. */
    const played = new Map<Method, number>();
    return async (method, params, ...listeners) => {
      const playedBefore = played.get(method) ?? 0;
      const reply = this.#replies?.[keyOf(method, params)];
      if (reply !== undefined) {
        played.set(method, playedBefore + 1);
        this.#owe(live, runIn(reply), () => live(method, params));
        return reply as never;
      }
      if (!this.isLive.peek()) await this.#goLive();
      const isCancelled = (played.get(method) ?? 0) > playedBefore;
      return isCancelled ? null : live(method, renumbered(params, this.#numbers), ...listeners);
    };
  }

  /** Fetches more replies, unless the engine comes first. If they fail to load, the engine answers as always. */
  async add(file: URL) {
    if (!this.#replies) return;
    const adding = fetch(file)
      .then((response) => response.json())
      .then((recording: Recording) => Object.assign(this.#replies ?? {}, recording))
      .catch(() => {});
    await Promise.race([adding, this.#goLive().catch(() => adding)]);
  }

  /** Fetches the engine, as the first request without a recorded reply also does. */
  prefetch() {
    this.#goLive().catch(() => {}); // It is in `failure`.
  }

  #goLive(): Promise<void> {
    this.#goingLive ??= this.#catchUp().catch((error: Error) => {
      this.#goingLive = undefined;
      this.failure.value = error.message;
      throw error;
    });
    return this.#goingLive;
  }

  async #catchUp() {
    await this.#engine.load();
    this.#replies = this.failure.value = undefined;
    await Promise.all([...this.#owed.values()].map((run) => run()));
    this.isLive.value = true;
  }

  #owe(session: Session, recorded: number | undefined, ask: () => Promise<unknown>) {
    if (recorded === undefined) return;
    this.#owed.set(session, async () => {
      // If this fails, the run counts as lost, as after a restart.
      const run = runIn(await ask().catch(() => null));
      if (run !== undefined) this.#numbers.set(recorded, run);
    });
  }
}
