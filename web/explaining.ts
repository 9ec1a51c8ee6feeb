// What follows a result: its remarks, and the counts in its tree that take the text of each step. The engine runs
// the pipeline again for them, so they are asked for only once the typing has paused.

import { computed, effect, signal } from "@preact/signals";
import { Answer, type Wait } from "./answer";
import type { Session } from "./engine/engine";
import type { Overview, View } from "./engine/protocol";
import type { Experiment } from "./experiment";

/** Milliseconds after an edit in which the next key is expected. */
const nextKey = 200;
/** Milliseconds of a run from which a replay is worth preparing. */
const slowRun = 400;

export interface Edits {
  modified: number;
  moved: number;
}

export interface Remarks extends Pick<View, "remarks" | "moreRemarks"> {
  /** Why there are none to show. */
  note?: string;
  /** Set while they are those of an earlier result. */
  wait?: Wait;
}

export class Explaining {
  readonly #experiment: Experiment;
  readonly #isTyping = signal(false);
  readonly #overview: Answer<{ run: number; only?: string }, Overview>;
  readonly #rehearsal: Answer<{ run: number }, boolean>;

  /** Whether work that nobody waits for may start. */
  readonly isIdle = computed(() => {
    const { busy, checking } = this.#experiment;
    return !busy.value && !checking.value && !this.#isTyping.value;
  });
  /** Whether an explanation is still to come. */
  readonly isPending = computed(() => Boolean(this.#overview.ownWait.value?.isBusy));

  /** By the index of each step that changed the IR. */
  readonly edits = computed(() => {
    const [result, shown] = [this.#experiment.result.value, this.#overview.shown.value];
    const byStep = new Map<number, Edits>();
    if (!result || shown?.question.run !== result.run) return byStep;
    result.steps.forEach(({ changed }, index) => {
      if (!changed) return;
      const [modified = 0, moved = 0] = shown.reply.edits[byStep.size] ?? [];
      byStep.set(index, { modified, moved });
    });
    return byStep;
  });

  /** Those of the view. The output comes without any, and the last ones stay until its own arrive. */
  readonly remarks = computed<Remarks>(() => {
    const view = this.#experiment.view.value;
    if (!view?.areUnheard) return view ?? {};
    if (this.#experiment.result.value?.isLarge) return { note: "Select a step further in to see its remarks." };
    const { shown, failure, ownWait } = this.#overview;
    return failure.value ? { note: failure.value } : { ...shown.value?.reply, wait: ownWait.value };
  });

  constructor(experiment: Experiment, ask: Session) {
    this.#experiment = experiment;
    // If the engine is lost over this, it is not run again: that might never end.
    this.#overview = new Answer({
      sources: [experiment],
      question: () => {
        const result = experiment.result.value;
        return result && !result.isLarge ? { run: result.run, only: experiment.only.value } : undefined;
      },
      isReady: () => this.isIdle.value,
      ask: (question) => ask("explain", question),
      cancel: () => experiment.cancel("explain"),
      doing: () => "Explaining the passes",
    });
    // A view of the whole module uses up one of the replays that stand ready, so each new view asks again.
    this.#rehearsal = new Answer({
      sources: [experiment],
      question: () => {
        const [result, view] = [experiment.result.value, experiment.view.value];
        const isWorthIt = result && !result.isLarge && result.milliseconds >= slowRun;
        return isWorthIt ? { run: result.run, step: view?.step, mode: view?.mode } : undefined;
      },
      isReady: () => this.isIdle.value && !this.isPending.value && !experiment.text.ownWait.value,
      ask: ({ run }) => ask("rehearse", { run }),
      cancel: () => experiment.cancel("rehearse"),
      doing: () => "Preparing replays",
    });
  }

  start() {
    let era: number | undefined;
    effect(() => {
      this.#experiment.input.value;
      this.#isTyping.value = era === this.#experiment.era.value; // To open an experiment is no edit.
      era = this.#experiment.era.value;
      const timer = setTimeout(() => {
        this.#isTyping.value = false;
      }, nextKey);
      return () => clearTimeout(timer);
    });
    this.#overview.start();
    this.#rehearsal.start();
  }
}
