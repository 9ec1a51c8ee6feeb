// The state of presenting mode. Its slides are the steps of the open lesson, or else the passes that changed the IR.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Step, View } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { changesIn } from "../ui/outline";
import { answerAt } from "./outline";
import type { Lessons } from "./state";

export class Presenting {
  readonly isOn = signal(false);
  /** Whether each slide starts with its result hidden. */
  readonly hidesResults = signal(true);
  readonly #isRevealed = signal(false);
  readonly isHidden = computed(() => this.isOn.value && this.hidesResults.value && !this.#isRevealed.value);
  readonly isOfLesson = computed(() => this.#lessons.lesson.value !== undefined);
  /** For an experiment, the IR that the slide's pass is given. */
  readonly before = signal<View | undefined>(undefined);

  /** The indices of an experiment's steps that are slides. If nothing changed, the whole run is the only one. */
  readonly #stops = computed(() => {
    const changes = changesIn(this.#experiment.result.value?.steps ?? []);
    return changes.length > 0 ? changes : [0];
  });
  readonly count = computed(() => (this.#lessons.lesson.value?.steps ?? this.#stops.value).length);
  /** It is -1 if a step before the first slide was selected in the tree. */
  readonly at = computed(() => {
    if (this.isOfLesson.value) return this.#lessons.at.value ?? 0;
    return this.#stops.value.findLastIndex((stop) => stop <= this.#experiment.selected.value);
  });
  readonly #lessonStep = computed(() => this.#lessons.lesson.value?.steps[this.at.value]);
  readonly title = computed(() => {
    const step = this.#experiment.result.value?.steps[this.#experiment.selected.value];
    return this.#lessonStep.value?.title ?? (step?.depth ? titleOf(step) : "The whole pipeline");
  });
  /** The question that the slide answers, if any. */
  readonly question = computed(() => {
    return answerAt(this.#lessons.lesson.value?.parts ?? [], this.#lessonStep.value?.line ?? 0)?.question;
  });

  readonly #experiment: Experiment;
  readonly #lessons: Lessons;

  constructor(experiment: Experiment, lessons: Lessons) {
    this.#experiment = experiment;
    this.#lessons = lessons;
    // It waits for the step's own view, whose request a second one would cancel.
    effect(() => {
      const view = experiment.view.value;
      if (!this.isHidden.value || this.isOfLesson.value) return;
      const isCurrent = view?.step === experiment.selected.value && view.run === experiment.result.value?.run;
      if (isCurrent && view.mode === experiment.mode.value) untracked(() => this.#fetchBefore(view.step));
    });
  }

  start() {
    batch(() => {
      this.isOn.value = true;
      this.#isRevealed.value = false;
      if (this.isOfLesson.value && this.#lessons.at.value !== undefined) return;
      if (!this.isOfLesson.value && !this.#experiment.tab.value) this.#experiment.mode.value = "diff";
      this.#go(Math.max(this.at.value, 0), false);
    });
  }

  stop() {
    this.isOn.value = false;
  }

  reveal() {
    this.#isRevealed.value = true;
  }

  /** A clicker has only two keys, so going forward is also how to ask for the result. */
  forward() {
    if (this.isHidden.value) this.reveal();
    else this.#go(this.at.value + 1, false);
  }

  /** Undoes `forward`. */
  back() {
    if (this.hidesResults.value && !this.isHidden.value) this.#isRevealed.value = false;
    else this.#go(this.at.value - 1, true);
  }

  #go(index: number, isRevealed: boolean) {
    if (index < 0 || index >= this.count.value) return;
    batch(() => {
      this.#isRevealed.value = isRevealed;
      if (this.isOfLesson.value) this.#lessons.load(index);
      else this.#experiment.selected.value = this.#stops.value[index] ?? 0;
    });
  }

  /** The IR before a step is the IR after the last change before it. */
  async #fetchBefore(index: number) {
    const experiment = this.#experiment;
    const steps = experiment.result.value?.steps ?? [];
    const step = this.#stops.value.findLast((stop) => stop < index);
    const isSameFunction = String(steps[step ?? 0]?.about) === String(steps[index]?.about);
    const view =
      step === undefined
        ? { text: experiment.ir.value }
        : // A failed engine is already reported beside the result.
          await experiment.askAboutResult("show", { step, mode: isSameFunction ? "unit" : "module" }).catch(() => null);
    if (view && index === experiment.selected.value) this.before.value = { text: view.text };
  }
}

function titleOf({ name, unit }: Step): string {
  return `${name || "The passes"}${unit ? ` on ${unit}` : ""}`;
}
