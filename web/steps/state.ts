// The Steps tab's state for one experiment. The engine gives a pass's whole story at once, so a step asks it nothing.

import { computed, effect, signal, untracked } from "@preact/signals";
import { Answer } from "../answer";
import type { Frame, Narration } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { Camera } from "../graph/camera";
import type { Figure } from "../graph/figure";
import type { Layout } from "../graph/geometry";
import { Layouter } from "../graph/layouter";
import { figureAt, partsToFollow, roomFor } from "./figure";
import { formatView, parseView, type StepsView } from "./view";

/** The frames that share a layout. */
interface Stretch {
  story: Narration;
  shape: number;
  setsOnly: boolean;
}

/** All that is on the screen, which changes at once. A function that is too large to draw has no layout. */
export interface Scene {
  frame: Frame;
  story: Narration;
  figure: Figure;
  layout?: Layout;
}

/** The camera follows the work, so it can stay closer than one that shows a whole graph. */
const legibleScale = 0.8;

/** Milliseconds for which a step is played: time to glance at it, and to read its sentence. */
const pace = { glance: 700, perLetter: 18 };

const byExperiment = new WeakMap<Experiment, StepsState>();

export class StepsState {
  static of(experiment: Experiment): StepsState {
    const state = byExperiment.get(experiment) ?? new StepsState(experiment);
    byExperiment.set(experiment, state);
    return state;
  }

  readonly view = computed(() => parseView(this.#experiment.tab.value));
  readonly story = computed(() => (this.#told.failure.value ? undefined : this.#told.shown.value?.reply));
  readonly count = computed(() => this.story.value?.frames?.length ?? 0);
  readonly position = computed(() => Math.max(Math.min(this.view.value.position, this.count.value - 1), 0));
  readonly frame = computed(() => this.story.value?.frames?.[this.position.value]);
  readonly drawing: Answer<Stretch, { layout?: Layout }>;
  readonly scene = signal<Scene | undefined>(undefined);
  readonly failure = computed(() => this.#told.failure.value ?? this.drawing.failure.value);
  readonly isPlaying = signal(false);
  readonly camera = new Camera(legibleScale);

  readonly #experiment: Experiment;
  readonly #told: AnswerOnRun<"narrate">;
  readonly #layouter = new Layouter();
  /** What the position was last counted in. */
  #counted: { run: number | undefined; opening: number; step: number; tab: string } | undefined;

  private constructor(experiment: Experiment) {
    this.#experiment = experiment;
    this.#told = experiment.answer("narrate", {
      question: () => ({ step: experiment.selected.value, order: this.view.value.order }),
      doing: () => "Replaying the pass, step by step",
    });
    this.drawing = new Answer({
      sources: [this.#told],
      question: () => {
        const [story, frame] = [this.story.value, this.frame.value];
        return story && frame && { story, shape: frame.shape, setsOnly: this.view.value.setsOnly };
      },
      ask: (stretch) => this.#lay(stretch),
      doing: () => "Laying out the graph",
      cancel: () => this.#layouter.stop(),
    });
  }

  change(change: Partial<StepsView>) {
    this.#experiment.tab.value = formatView({ ...this.view.peek(), ...change });
  }

  /** The reader takes over from play. */
  goTo(position: number) {
    this.isPlaying.value = false;
    this.#moveTo(position);
  }

  togglePlay() {
    const isAtEnd = this.position.peek() === this.count.peek() - 1;
    if (isAtEnd && !this.isPlaying.peek()) this.#moveTo(0);
    this.isPlaying.value = !this.isPlaying.peek();
  }

  /** Keeps the scene up to date, until the function that it gives is called. */
  start(): () => void {
    const stops = [
      effect(() => this.#rewindForAnotherPass()),
      this.#told.start(),
      this.drawing.start(),
      effect(() => this.#show()),
      effect(() => this.#play()),
      () => this.#layouter.stop(),
    ];
    return () => {
      for (const stop of stops) stop();
      this.isPlaying.value = false;
    };
  }

  /** The last step stays the last when another order makes the story longer. */
  #moveTo(position: number) {
    this.change({ position: position >= this.count.peek() - 1 ? Infinity : Math.max(position, 0) });
  }

  /** A link or a lesson brings its own position, but a click in the tree does not. */
  #rewindForAnotherPass() {
    const { result, openings, selected, tab } = this.#experiment;
    if (tab.value.split("/")[0] !== "steps") return;
    const last = this.#counted;
    const now = { run: result.value?.run, opening: openings.value, step: selected.value, tab: tab.value };
    this.#counted = now;
    const isSameRun = last !== undefined && last.run === now.run && last.opening === now.opening;
    if (!isSameRun || last.step === now.step || last.tab !== now.tab) return;
    this.isPlaying.value = false;
    this.change({ position: 0 });
  }

  #play() {
    const frame = this.frame.value;
    if (!this.isPlaying.value || !frame || this.drawing.wait.value) return;
    const next = this.position.value + 1;
    if (next === this.count.value) {
      this.isPlaying.value = false;
      return;
    }
    const timer = setTimeout(() => this.#moveTo(next), pace.glance + pace.perLetter * frame.sentence.length);
    return () => clearTimeout(timer);
  }

  async #lay({ story, shape, setsOnly }: Stretch): Promise<{ layout?: Layout } | null> {
    const [first, last] = [story.frames?.[shape], this.scene.peek()];
    if (!first?.blocks) return {};
    const isSameSubject = last?.story === story && last.frame.function === first.function;
    const layout = await this.#layouter.lay(
      roomFor(story, shape, setsOnly),
      isSameSubject ? last.layout?.plan : undefined,
    );
    if (layout) this.camera.show(layout.bounds, !isSameSubject);
    return layout && { layout };
  }

  /** The last scene stays until the next one has its layout. */
  #show() {
    const [story, frame, laid] = [this.story.value, this.frame.value, this.drawing.shown.value];
    const [position, { setsOnly }] = [this.position.value, this.view.value];
    if (!story || !frame || !laid) {
      this.scene.value = undefined;
      return;
    }
    const stretch = laid.question;
    const isLaidOut = stretch.story === story && stretch.shape === frame.shape && stretch.setsOnly === setsOnly;
    if (!isLaidOut) return;
    const [figure, { layout }] = [figureAt(story, position, setsOnly), laid.reply];
    this.scene.value = { story, frame, figure, layout };
    if (layout) untracked(() => this.camera.follow(partsToFollow(frame, figure, layout)));
  }
}
