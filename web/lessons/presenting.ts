// The state of presenting mode. Its slides are those of the open lesson, or else the passes that changed the IR.

import { batch, computed, effect, signal } from "@preact/signals";
import { Answer } from "../answer";
import type { Step, View } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { GraphState } from "../graph/state";
import { StepsState } from "../steps/state";
import { parseView } from "../steps/view";
import { changesIn } from "../ui/outline";
import { turnPage } from "./fitting";
import { slidesOf } from "./slides";
import { aim, type Spot } from "./spotlight";
import type { Lessons } from "./state";

export class Presenting {
  readonly isOn = signal(false);
  /** Whether each slide starts with its result hidden. */
  readonly hidesResults = signal(true);
  readonly #isRevealed = signal(false);
  readonly isHidden = computed(() => this.isOn.value && this.hidesResults.value && !this.#isRevealed.value);
  /** Whether the lesson's prose is shown, besides its questions and answers. */
  readonly showsText = signal(false);
  readonly isOfLesson = computed(() => this.#lessons.lesson.value !== undefined);
  /** For an experiment, the IR that the slide's pass is given. */
  readonly before: Answer<{ run: number; step: number }, View>;

  /** The indices of an experiment's steps that are slides. If nothing changed, the whole run is the only one. */
  readonly #stops = computed(() => {
    const changes = changesIn(this.#experiment.result.value?.steps ?? []);
    return changes.length > 0 ? changes : [0];
  });
  readonly #slides = computed(() => this.#lessons.lesson.value && slidesOf(this.#lessons.lesson.value));
  /** The slide of the lesson that was last gone to. The browser's Back may since have loaded another step. */
  readonly #visited = signal(-1);
  readonly count = computed(() => (this.#slides.value ?? this.#stops.value).length);
  /** It is -1 if a step before the first slide was selected in the tree. */
  readonly at = computed(() => {
    const [slides, loaded] = [this.#slides.value, this.#lessons.at.value ?? 0];
    if (!slides) return this.#stops.value.findLastIndex((stop) => stop <= this.#experiment.selected.value);
    const visited = slides[this.#visited.value];
    const isStill = visited && (visited.step === loaded || (visited.question && (visited.beside ?? loaded) === loaded));
    return isStill ? this.#visited.value : slides.findIndex(({ step }) => step === loaded);
  });
  readonly slide = computed(() => this.#slides.value?.[this.at.value]);
  /** An answer's own IR and pipeline would give it away, so the step before it stays in the panes while it is asked. */
  readonly isAsking = computed(() => {
    const [slide, loaded] = [this.slide.value, this.#lessons.at.value];
    return this.isHidden.value && slide?.question !== undefined && (slide.beside ?? loaded) === loaded;
  });
  /** Whether the output pane is out of sight. An answer without a step has nothing to show there. */
  readonly isCovered = computed(() => {
    const isOnlyProse = this.slide.value !== undefined && this.slide.value.step === undefined;
    return this.isHidden.value || (this.isOn.value && isOnlyProse);
  });
  readonly title = computed(() => {
    const slide = this.slide.value;
    if (slide) return (this.isAsking.value && slide.question?.title) || slide.title;
    const step = this.#experiment.result.value?.steps[this.#experiment.selected.value];
    return step?.depth ? titleOf(step) : "The whole pipeline";
  });
  /** The prose above the panes. */
  readonly text = computed(() => {
    const slide = this.isOn.value ? this.slide.value : undefined;
    if (!slide) return [];
    const notes = this.showsText.value ? slide.notes : [];
    const afterword = this.showsText.value && !this.isHidden.value ? slide.afterword : [];
    if (this.isCovered.value) return [...notes, ...afterword];
    const unasked = this.hidesResults.value ? [] : (slide.question?.prose ?? []);
    return [...notes, ...unasked, ...slide.answer, ...afterword];
  });
  readonly #tab = computed(() => this.#experiment.tab.value.split("/")[0]);
  readonly showsGraph = computed(() => {
    const { rival, framing } = this.#experiment;
    const isOwnOutput = !rival.value.compare || framing.value.side === "a";
    return !this.isCovered.value && isOwnOutput && (this.#tab.value === "graph" || this.#tab.value === "steps");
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
    effect(() => aim(this.isOn.value ? this.#spot() : undefined));
  }

  start() {
    batch(() => {
      this.isOn.value = true;
      this.#isRevealed.value = false;
      this.#visited.value = -1;
      const isMidLesson = (this.#lessons.at.value ?? 0) > 0;
      if (isMidLesson) return;
      if (!this.isOfLesson.value && !this.#experiment.tab.value) this.#experiment.mode.value = "diff";
      this.#go(this.isOfLesson.value ? 0 : Math.max(this.at.value, 0), false);
    });
  }

  stop() {
    this.isOn.value = false;
  }

  toggleHiding() {
    batch(() => {
      this.hidesResults.value = !this.hidesResults.value;
      if (this.isOfLesson.value) this.#go(this.at.value, this.#isRevealed.value);
    });
  }

  /** A clicker can neither scroll nor step, so its keys go through all of a slide before they leave it. */
  click(direction: 1 | -1) {
    if (turnPage(direction) || (this.showsGraph.value && this.#moveInGraph(direction))) return;
    if (direction > 0) this.forward();
    else this.back();
  }

  /** Reports whether there was more that way. A story goes back only to where its slide starts. */
  #moveInGraph(direction: 1 | -1): boolean {
    if (this.#tab.value === "graph") return GraphState.of(this.#experiment).camera.turnPage(direction);
    const story = StepsState.of(this.#experiment);
    const start = parseView(this.#lessons.shownStep.value?.experiment.view ?? "").position;
    const next = story.position.value + direction;
    const isInStory = direction > 0 ? next < story.count.value : next >= start;
    if (isInStory) story.goTo(next);
    return isInStory || (direction > 0 && story.camera.turnPage(direction));
  }

  /** A clicker has only two keys, so going forward is also how to ask for the result. */
  forward() {
    if (this.isHidden.value) this.#reveal(true);
    else this.#go(this.at.value + 1, false);
  }

  /** Undoes `forward`. */
  back() {
    if (!this.hidesResults.value || this.isHidden.value) this.#go(this.at.value - 1, true);
    else this.#reveal(false);
  }

  #reveal(isRevealed: boolean) {
    if (this.isOfLesson.value) this.#go(this.at.value, isRevealed);
    else this.#isRevealed.value = isRevealed;
  }

  #go(index: number, isRevealed: boolean) {
    if (index < 0 || index >= this.count.value) return;
    const slide = this.#slides.value?.[index];
    const asks = this.hidesResults.value && !isRevealed && slide?.question;
    const loaded = (asks ? undefined : slide?.step) ?? slide?.beside;
    batch(() => {
      this.#isRevealed.value = isRevealed;
      this.#visited.value = index;
      if (!slide) this.#experiment.selected.value = this.#stops.value[index] ?? 0;
      else if (loaded !== undefined && loaded !== this.#lessons.at.value) this.#lessons.load(loaded);
    });
  }

  /** What the slide talks about: its function, its loop or its first change, and what the lesson claims of it. */
  #spot(): Spot {
    const { result, selected, tab, view, openings } = this.#experiment;
    const { steps = [], functions = [] } = result.value ?? {};
    const step = steps[selected.value];
    const [onlyChanged, ...alsoChanged] = new Set(changesIn(steps).flatMap((index) => steps[index]?.about ?? []));
    const wholeRun = alsoChanged.length === 0 ? onlyChanged : undefined;
    const ofStep = functions[(step?.depth ? step.about?.[0] : wholeRun) ?? -1];
    const ofView = /@(?:"[^"]*"|[-\w$.]+)/.exec(tab.value)?.[0];
    const header = /^%(.+) in @/.exec(step?.unit ?? "")?.[1];
    const diff = !this.isOfLesson.value && view.value?.step === selected.value ? view.value : undefined;
    const changed = diff?.text.split("\n")[diff.marks?.search(/[-<]/) ?? -1];
    return {
      slide: `${openings.value} ${selected.value}`,
      function: this.#tab.value === "graph" ? (ofView ?? ofStep) : (ofStep ?? ofView),
      given: [changed, header && `${header}:`].filter((text): text is string => Boolean(text)),
      made: this.#lessons.shownStep.value?.phrases ?? [],
    };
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
