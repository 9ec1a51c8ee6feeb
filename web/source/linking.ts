// Which line of an experiment's source is lit, and what the engine knows of its lines. They count from 1.

import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals";
import type { Query } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { followingOf } from "../following";

/** A line of source, and whether the reader is at the line itself or at one of its instructions. */
export interface Pointing {
  line: number;
  isInSource: boolean;
}

export class Linking {
  /** Under the mouse. */
  readonly pointed: Signal<Pointing | undefined>;
  /** At the caret, or where the graph was tapped. */
  readonly held: Signal<Pointing | undefined>;
  /** The line whose history is open. */
  readonly clicked: Signal<number | undefined>;
  /** Where the keyboard was, if it asked for that history. */
  readonly opener: Signal<{ element: HTMLElement } | undefined>;

  /** The IR and the table that the last finished run was given. */
  readonly #ran = signal<{ ir: string; lines?: string } | undefined>(undefined);
  /** The run, if it is one of the source as it stands. Any other would link wrong lines. */
  readonly run = computed(() => {
    const { source, input, result } = this.#experiment;
    const isOfInput = this.#ran.value?.ir === input.value.ir && this.#ran.value.lines === input.value.lines;
    return source.isCurrent.value && isOfInput ? result.value?.run : undefined;
  });

  readonly lit = computed<Pointing | undefined>(() => {
    if (this.run.value === undefined) return undefined;
    const line = this.clicked.value;
    return this.pointed.value ?? this.held.value ?? (line ? { line, isInSource: true } : undefined);
  });
  /** The line of source for each line of the input, and the remarks on each line of source. */
  readonly input = computed(() => this.#current(this.#input.shown.value)?.reply);

  readonly #experiment: Experiment;
  readonly #input: AnswerOnRun<"inputLines">;
  readonly #view: AnswerOnRun<"viewLines">;

  constructor(experiment: Experiment, first?: Linking) {
    this.#experiment = experiment;
    this.pointed = first?.pointed ?? signal();
    this.held = first?.held ?? signal();
    this.clicked = first?.clicked ?? signal();
    this.opener = first?.opener ?? signal();
    effect(() => {
      // An edit must not be heard here before it has made the experiment wait.
      if (!experiment.wait.value) this.#ran.value = experiment.input.peek();
    });
    const doing = () => "Linking the lines";
    // The lines take the text of every step, which a large run keeps only once a history has been asked for.
    const isReady = () =>
      experiment.explaining.isIdle.value &&
      (!experiment.result.value?.isLarge || Boolean(this.clicked.value ?? this.input.value));
    this.#input = experiment.answer("inputLines", {
      question: () => (this.run.value ? {} : undefined),
      isReady,
      doing,
    });
    this.#view = experiment.answer("viewLines", {
      question: () => {
        const view = experiment.view.value;
        return view && view.run === this.run.value ? { step: view.step, mode: view.mode, only: view.only } : undefined;
      },
      isReady,
      doing,
    });
    this.#input.start();
    this.#view.start();
    // A number means another line once the text has changed.
    effect(() => {
      experiment.source.text.value;
      experiment.openings.value;
      this.clicked.value = this.opener.value = this.pointed.value = undefined;
    });
  }

  /** The line of source for each line of a view, once that is known. It reads signals. */
  sourcesOf({ run, step, mode, only }: Partial<Query>): number[] | undefined {
    const shown = this.#current(this.#view.shown.value);
    const asked = shown?.question;
    const isOfView = asked?.run === run && asked?.step === step && asked?.mode === mode && asked?.only === only;
    return isOfView ? shown?.reply : undefined;
  }

  /** Sets `pointed` or `held`. Line 0 is none. */
  point(how: "pointed" | "held", line = 0, isInSource = false) {
    const old = this[how].peek();
    if (old?.line !== line || old.isInSource !== isInSource) this[how].value = line ? { line, isInSource } : undefined;
  }

  /** Opens the history of a line, in the place of an instruction's. */
  open(line: number, opener?: HTMLElement) {
    if (this.run.peek() === undefined) return;
    batch(() => {
      followingOf(this.#experiment).clear();
      this.clicked.value = line;
      this.opener.value = opener && { element: opener };
    });
  }

  close() {
    this.opener.peek()?.element.focus();
    this.clicked.value = this.opener.value = undefined;
  }

  /** Shows a step that did something in a function, or said something about it. */
  select(step: number, name: string | undefined) {
    const isChange = this.#experiment.result.peek()?.steps[step]?.changed;
    followingOf(this.#experiment).show(step, name, isChange ? "diff" : "unit");
  }

  #current<Shown extends { question: { run: number } }>(shown: Shown | undefined): Shown | undefined {
    return shown?.question.run === this.run.value ? shown : undefined;
  }
}

const linkings = new WeakMap<Experiment, Linking>();

/** Gives the one Linking of an experiment, which its editors and its graph share. */
export function linkingOf(experiment: Experiment): Linking {
  const linking = linkings.get(experiment) ?? untracked(() => new Linking(experiment));
  linkings.set(experiment, linking);
  return linking;
}

/** Has the second side of a comparison light the line that the first does. */
export function shareLinking(first: Experiment, second: Experiment) {
  linkings.set(second, new Linking(second, linkingOf(first)));
}
