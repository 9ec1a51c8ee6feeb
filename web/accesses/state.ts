// The access that is being compared with the others of its function, and the one of those that is chosen.

import { batch, signal, untracked } from "@preact/signals";
import type { Accesses, Spot } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { type Following, followingOf } from "../following";

export class Picking {
  /** Where the open history was asked for, if that is on an access. */
  readonly offered = signal<Spot | undefined>(undefined);
  /** It stands in for the history from which it was opened, and goes with that. */
  readonly picked = signal<(Accesses & { spot: Spot }) | undefined>(undefined);
  /** The line of the other access. */
  readonly chosen = signal<number | undefined>(undefined);

  readonly #experiment: Experiment;
  readonly #following: Following;

  constructor(experiment: Experiment) {
    this.#experiment = experiment;
    this.#following = followingOf(experiment);
    this.#following.history.subscribe((history) => this.#follow(history?.spot));
  }

  /** A history from the input is told anew for each pipeline, whose flags may change the answers. */
  async #follow(spot: Spot | undefined) {
    if (spot && spot === this.picked.value?.spot) {
      await this.open(spot, this.chosen.value);
      if (this.chosen.value !== undefined) this.choose(this.chosen.value, false);
      return;
    }
    this.#forget();
    this.offered.value = undefined;
    const isAccess = spot && (await this.#experiment.askAboutResult("isAccess", spot).catch(() => null));
    if (isAccess && spot === this.#following.history.value?.spot) this.offered.value = spot;
  }

  /** Compares the access at a spot with those near it, and with any on one more line. */
  async open(spot: Spot, alsoLine = -1) {
    const history = this.#following.history.value;
    // A failed engine is already reported beside the result.
    const accesses = await this.#experiment.askAboutResult("accesses", { spot, alsoLine }).catch(() => null);
    if (accesses?.text && history === this.#following.history.value) this.picked.value = { ...accesses, spot };
  }

  /** Chooses the access at a spot as the other one, and tells whether there is such an access. */
  async chooseAt({ step, mode, only, line }: Spot): Promise<boolean> {
    const first = this.picked.value?.spot;
    if (!first || step !== first.step || mode !== first.mode || only !== first.only) return false;
    const isListed = () => this.picked.value?.pairs?.some((pair) => pair.line === line) ?? false;
    if (!isListed()) await this.open(first, line);
    if (isListed()) this.choose(line, false);
    return isListed();
  }

  choose(line: number, reveal: boolean) {
    batch(() => {
      this.chosen.value = line;
      this.#mark([line], reveal);
    });
  }

  backToHistory() {
    batch(() => {
      this.#mark([], false);
      this.#forget();
    });
  }

  #forget() {
    this.picked.value = this.chosen.value = undefined;
  }

  #mark(others: number[], reveal: boolean) {
    const spot = this.picked.value?.spot;
    const view = this.#experiment.view.value;
    if (!spot) return;
    const marked = { lines: [...new Set([...others, spot.line])], reveal };
    if (!spot.mode) this.#following.inInput.value = marked;
    else if (view?.step === spot.step && view.mode === spot.mode && view.only === spot.only) {
      this.#following.inView.value = { ...marked, view };
    }
  }
}

const pickings = new WeakMap<Experiment, Picking>();

/** Gives the one Picking of an experiment, which its editors and its output pane share. */
export function pickingOf(experiment: Experiment): Picking {
  const picking = pickings.get(experiment) ?? untracked(() => new Picking(experiment));
  pickings.set(experiment, picking);
  return picking;
}
