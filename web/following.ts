// The instruction whose history is open, and the lines that show it.

import { batch, effect, signal, untracked } from "@preact/signals";
import type { History, HistoryEvent, Mode, Query, Sheet, Spot, Step } from "./engine/protocol";
import type { Experiment } from "./experiment";

/** Lines to mark in an editor, counted from 0. */
export interface Marked {
  lines: number[];
  /** Whether to scroll to the first. */
  reveal?: boolean;
}

/** A history, with the run whose steps it names, and the spot at which it was asked for. */
export type Followed = History & { run: number; steps: Step[]; spot: Spot | undefined };

export class Following {
  readonly history = signal<Followed | undefined>(undefined);
  readonly inInput = signal<Marked>({ lines: [] });
  readonly inView = signal<Marked & { view?: Query }>({ lines: [] });
  /** Where the keyboard was, if it asked for the history. The history takes the focus, and gives it back. */
  readonly opener = signal<{ element: HTMLElement } | undefined>(undefined);

  readonly #experiment: Experiment;
  /** A click in the view must not make it scroll. */
  #clickedView: Query | undefined;

  constructor(experiment: Experiment) {
    this.#experiment = experiment;
    experiment.ir.subscribe(() => this.clear());
    experiment.openings.subscribe(() => this.clear());
    // The input's instructions keep their identities under another pipeline, so their histories can stay open.
    experiment.result.subscribe(() => {
      const { events: [first] = [], spot } = this.history.value ?? {};
      if (spot?.mode === "") this.#ask({ spot });
      else if (first?.kind === "input") this.follow(first.instructions[0] ?? 0);
      else this.clear();
    });
    effect(() => {
      const [history, view] = [this.history.value, experiment.view.value];
      if (history && view?.run === history.run) untracked(() => this.#markView(history, view));
    });
  }

  /** Opens the history of the instruction at a spot, if there is one. */
  async open(spot: Spot, opener?: HTMLElement) {
    this.#clickedView = spot.mode ? this.#experiment.view.value : undefined;
    if (await this.#ask({ spot })) this.opener.value = opener && { element: opener };
  }

  async follow(instruction: number, opener?: { element: HTMLElement }) {
    if ((await this.#ask({ instruction })) && opener) this.opener.value = opener;
  }

  /** Shows the step of an event. */
  select(event: HistoryEvent) {
    if (this.history.value?.run !== this.#experiment.result.value?.run) return;
    batch(() => {
      this.show(event.step, event.function, event.kind === "kept" ? "unit" : "diff");
      if (event.kind === "input") this.inInput.value = { ...this.inInput.value, reveal: true };
    });
  }

  /** Shows what a step did in a function. */
  show(step: number, name: string | undefined, mode: Mode) {
    const experiment = this.#experiment;
    batch(() => {
      // The chosen function must not hide the diff that was asked for.
      if (experiment.only.value && name && name !== experiment.only.value) {
        experiment.finding.value = { ...experiment.finding.value, function: name };
      }
      experiment.selected.value = step;
      experiment.mode.value = mode;
    });
  }

  close() {
    this.opener.value?.element.focus();
    this.clear();
  }

  clear() {
    batch(() => {
      this.history.value = this.opener.value = undefined;
      this.inInput.value = this.inView.value = { lines: [] };
    });
  }

  async #ask(about: { spot?: Spot; instruction?: number }): Promise<boolean> {
    const experiment = this.#experiment;
    const [result, ir] = [experiment.result.value, experiment.ir.value];
    // A failed engine is already reported beside the result.
    const history = await experiment.askAboutResult("history", about).catch(() => null);
    if (!result || !history?.events.length || ir !== experiment.ir.value) return false;
    const lines = await this.#locate(history, { step: 0, mode: "" });
    if (result !== experiment.result.value || ir !== experiment.ir.value) return false;
    batch(() => {
      this.history.value = { ...history, run: result.run, steps: result.steps, spot: about.spot };
      this.inInput.value = { lines, reveal: Boolean(about.spot?.mode) };
    });
    return true;
  }

  async #markView(history: Followed, view: Query) {
    const lines = await this.#locate(history, view);
    if (history === this.history.value) this.inView.value = { lines, view, reveal: view !== this.#clickedView };
  }

  async #locate({ events, fates = [] }: History, { step, mode, only }: Sheet): Promise<number[]> {
    const instructions = (mode ? events : events.slice(0, 1)).flatMap((event) => event.instructions);
    if (mode) instructions.push(...fates.flatMap(({ instruction }) => instruction ?? []));
    const query = { step, mode, only, instructions };
    return (await this.#experiment.askAboutResult("locate", query).catch(() => null)) ?? [];
  }
}

const followings = new WeakMap<Experiment, Following>();

/** Gives the one Following of an experiment, which its editors and its output pane share. */
export function followingOf(experiment: Experiment): Following {
  const following = followings.get(experiment) ?? untracked(() => new Following(experiment));
  followings.set(experiment, following);
  return following;
}
