// The state of presenting mode. Its slides are the steps of the open lesson, or else the passes that changed the IR.

import { batch, computed, signal } from "@preact/signals";
import { Answer } from "../answer";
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
  readonly #wantsQuestion = signal(false);
  /** An answer's own IR and pipeline would give it away, so the step before it stays in the panes while it is asked. */
  readonly question = computed(() => {
    const isAsking = this.#wantsQuestion.value && this.isHidden.value;
    return isAsking ? this.#questionBefore((this.#lessons.at.value ?? 0) + 1) : undefined;
  });
  readonly isOfLesson = computed(() => this.#lessons.lesson.value !== undefined);
  /** For an experiment, the IR that the slide's pass is given. */
  readonly before: Answer<{ run: number; step: number }, View>;

  /** The indices of an experiment's steps that are slides. If nothing changed, the whole run is the only one. */
  readonly #stops = computed(() => {
    const changes = changesIn(this.#experiment.result.value?.steps ?? []);
    return changes.length > 0 ? changes : [0];
  });
  readonly count = computed(() => (this.#lessons.lesson.value?.steps ?? this.#stops.value).length);
  /** It is -1 if a step before the first slide was selected in the tree. */
  readonly at = computed(() => {
    if (this.isOfLesson.value) return (this.#lessons.at.value ?? 0) + (this.question.value ? 1 : 0);
    return this.#stops.value.findLastIndex((stop) => stop <= this.#experiment.selected.value);
  });
  readonly #lessonStep = computed(() => this.#lessons.lesson.value?.steps[this.at.value]);
  readonly title = computed(() => {
    const step = this.#experiment.result.value?.steps[this.#experiment.selected.value];
    return this.#lessonStep.value?.title ?? (step?.depth ? titleOf(step) : "The whole pipeline");
  });
  /** The call that the slide makes, if any. */
  readonly call = computed(() => /(?:^|\/)run\/(.+)/.exec(this.#experiment.tab.value)?.[1]);

  readonly #experiment: Experiment;
  readonly #lessons: Lessons;

  constructor(experiment: Experiment, lessons: Lessons) {
    this.#experiment = experiment;
    this.#lessons = lessons;
    this.before = new Answer({
      sources: [experiment.text],
      question: () => {
        const [run, isNeeded] = [experiment.result.value?.run, this.isHidden.value && !this.isOfLesson.value];
        return isNeeded && run !== undefined ? { run, step: experiment.selected.value } : undefined;
      },
      // It waits for the step's own view, whose request a second one would cancel.
      isReady: () => !experiment.text.wait.value,
      ask: ({ step }) => this.#fetchBefore(step),
      doing: () => "Replaying the passes before this one",
    });
    this.before.start();
  }

  start() {
    batch(() => {
      this.isOn.value = true;
      this.#isRevealed.value = this.#wantsQuestion.value = false;
      if (this.isOfLesson.value && this.#lessons.at.value !== undefined) return;
      if (!this.isOfLesson.value && !this.#experiment.tab.value) this.#experiment.mode.value = "diff";
      this.#go(Math.max(this.at.value, 0), false);
    });
  }

  stop() {
    this.isOn.value = false;
  }

  /** A clicker has only two keys, so going forward is also how to ask for the result. */
  forward() {
    if (this.question.value) this.#go(this.at.value, true);
    else if (this.isHidden.value) this.#isRevealed.value = true;
    else this.#go(this.at.value + 1, false);
  }

  /** Undoes `forward`. */
  back() {
    if (!this.hidesResults.value || this.isHidden.value) this.#go(this.at.value - 1, true);
    else if (this.#questionBefore(this.at.value)) this.#go(this.at.value, false);
    else this.#isRevealed.value = this.#wantsQuestion.value = false;
  }

  #go(index: number, isRevealed: boolean) {
    if (index < 0 || index >= this.count.value) return;
    const asks = this.hidesResults.value && !isRevealed && this.#questionBefore(index) !== undefined;
    const loaded = asks ? index - 1 : index;
    batch(() => {
      this.#isRevealed.value = isRevealed;
      this.#wantsQuestion.value = asks;
      if (!this.isOfLesson.value) this.#experiment.selected.value = this.#stops.value[index] ?? 0;
      else if (loaded !== this.#lessons.at.value) this.#lessons.load(loaded);
    });
  }

  /** The question that stands between a step of the lesson and the one before it, if any. */
  #questionBefore(index: number) {
    const { parts = [], steps = [] } = this.#lessons.lesson.value ?? {};
    const [earlier, answer] = [index - 1, index].map((i) => answerAt(parts, steps[i]?.line ?? -1));
    return index > 0 && answer !== earlier && answer?.question.length ? answer.question : undefined;
  }

  /** The IR before a step is the IR after the last change before it. */
  async #fetchBefore(index: number): Promise<View | null> {
    const experiment = this.#experiment;
    const steps = experiment.result.value?.steps ?? [];
    const step = this.#stops.value.findLast((stop) => stop < index);
    const isSameFunction = String(steps[step ?? 0]?.about) === String(steps[index]?.about);
    if (step === undefined) return { text: experiment.ir.value };
    return experiment.askAboutResult("show", { step, mode: isSameFunction ? "unit" : "module" });
  }
}

function titleOf({ name, unit }: Step): string {
  return `${name || "The passes"}${unit ? ` on ${unit}` : ""}`;
}
