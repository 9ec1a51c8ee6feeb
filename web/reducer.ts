// Reducing an experiment: the work in progress, and the way back from its outcome.

import { batch, computed, signal } from "@preact/signals";
import type { Address } from "./address";
import { typed } from "./draft";
import type { Linked, Reduction } from "./engine/protocol";
import type { Experiment } from "./experiment";

export interface Progress {
  first: Reduction;
  best: Reduction;
}

export interface Reduced extends Progress {
  /** Whether it ran to its end. */
  isComplete: boolean;
  before: Linked;
  after: Linked;
}

export class Reducer {
  readonly isOpen = signal(false);
  /** What the output must match, as it was last typed. */
  readonly pattern = signal("");
  /** Why the last start came to nothing. */
  readonly refusal = signal<string | undefined>(undefined);
  /** Set while the engine is at work. It has no progress until the experiment itself has been tested. */
  readonly job = signal<{ before: Linked; progress?: Progress } | undefined>(undefined);
  readonly #reduced = signal<Reduced | undefined>(undefined);
  /** The last outcome, while it is what the page shows. */
  readonly reduced = computed(() => {
    const reduced = this.#reduced.value;
    return reduced && typed(reduced.after) === typed(this.#experiment.linked.value) ? reduced : undefined;
  });

  readonly #experiment: Experiment;
  readonly #address: Address;

  constructor(experiment: Experiment, address: Address) {
    this.#experiment = experiment;
    this.#address = address;
  }

  open() {
    this.refusal.value = undefined;
    this.isOpen.value = true;
  }

  /** Keeps the output matching a pattern or, if that is empty, the run's failure. */
  async start(pattern: string) {
    const before = { ...this.#experiment.linked.value };
    const isCurrent = () => this.job.value?.before === before;
    const advance = (best: Reduction) => {
      if (isCurrent()) this.job.value = { before, progress: { first: this.job.value?.progress?.first ?? best, best } };
    };
    this.refusal.value = undefined;
    this.job.value = { before };
    try {
      new RegExp(pattern);
      const outcome = await this.#experiment.askAboutResult("reduce", { pattern }, advance);
      if (!isCurrent()) return;
      if (outcome?.refusal) this.refusal.value = `There is nothing to reduce: ${outcome.refusal}.`;
      else if (outcome) advance(outcome);
      else this.#rerun();
      this.#finish(outcome !== null);
    } catch (error) {
      if (!isCurrent()) return;
      this.refusal.value = (error as Error).message;
      this.#finish(false);
    }
  }

  /** Takes the best so far at once, without waiting for an engine that may be in a long pass. */
  stop() {
    if (!this.job.value) return;
    this.#experiment.cancel("reduce");
    this.#finish(false);
  }

  undo() {
    const before = this.reduced.value?.before;
    this.dismiss();
    if (before) this.#address.visit(before);
  }

  dismiss() {
    this.#reduced.value = undefined;
  }

  /** A restart of the engine lost the run that was being reduced. */
  #rerun() {
    this.refusal.value = "The engine was restarted. Try again.";
    this.#experiment.run();
  }

  /** The outcome gets a history entry of its own, so that Back leads to what was typed. */
  #finish(isComplete: boolean) {
    const { before, progress } = this.job.value ?? {};
    this.job.value = undefined;
    if (!before || !progress) return;
    const { ir, passes } = progress.best;
    const off = passes === before.passes ? before.off : undefined;
    const source = this.#experiment.source.keptWith(ir);
    batch(() => {
      this.#address.visit({ ...before, ir, source, passes, off, step: undefined }, { isWork: true, isUndoable: true });
      this.#reduced.value = { ...progress, isComplete, before, after: this.#experiment.linked.value };
      this.isOpen.value = false;
    });
  }
}
