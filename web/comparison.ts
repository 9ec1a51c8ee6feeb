// The state of a comparison: a second experiment that follows the first in all but its pipeline, and the diff
// between their results. The first experiment holds the second's pipeline, so that links and drafts have it.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Session } from "./engine/engine";
import type { View } from "./engine/protocol";
import { Experiment } from "./experiment";

/** What the output pane shows: the diff of the results, or the selected step of one pipeline. */
export type Shown = "difference" | "a" | "b";

export class Comparison {
  readonly a: Experiment;
  readonly b: Experiment;
  readonly shown = signal<Shown>("difference");
  readonly diff = signal<View | undefined>(undefined);
  /** Why there is no diff. */
  readonly failure = signal<string | undefined>(undefined);
  /** The two runs that the diff or the failure is about. */
  readonly #compared = signal("");
  readonly #runs = computed(() => `${this.a.result.value?.run} ${this.b.result.value?.run}`);
  readonly stale = computed(() => this.a.stale.value || this.b.stale.value);
  readonly busy = computed(() => {
    return this.a.busy.value || this.b.busy.value || (!this.stale.value && this.#compared.value !== this.#runs.value);
  });

  constructor(a: Experiment, session: Session) {
    this.a = a;
    this.b = new Experiment(session, { ir: "", passes: "" });
    const isOpen = computed(() => a.rival.value.compare);
    isOpen.subscribe(() => {
      this.shown.value = "difference";
    });
    effect(() => this.#follow());
    effect(() => this.#report());
    this.#showOnSelection("a");
    this.#showOnSelection("b");
    effect(() => {
      const isReady = a.rival.value.compare && !a.busy.value && !this.b.busy.value && !this.stale.value;
      if (isReady && this.#runs.value !== this.#compared.peek()) untracked(() => this.#compare());
    });
  }

  /** Gives the second experiment the first one's input. While the comparison is closed, it runs nothing. */
  #follow() {
    const { compare, with: passes = "", withOff: off } = this.a.rival.value;
    if (!compare) return;
    const setup = { ...this.a.setup.value, off };
    batch(() => {
      this.b.ir.value = this.a.ir.value;
      this.b.repairing.value = this.a.repairing.value;
      this.b.passes.value = passes;
      if (JSON.stringify(setup) !== JSON.stringify(this.b.setup.peek())) this.b.setup.value = setup;
    });
  }

  /** Tells the first experiment of edits to the second. Of the setup, only the steps that are off are its own. */
  #report() {
    const [passes, { off, ...shared }] = [this.b.passes.value, this.b.setup.value];
    const [rival, { off: offInA, ...sharedInA }] = [this.a.rival.peek(), this.a.setup.peek()];
    if (!rival.compare) return;
    batch(() => {
      if (JSON.stringify(shared) !== JSON.stringify(sharedInA)) this.a.setup.value = { ...shared, off: offInA };
      if (passes !== (rival.with ?? "") || off !== rival.withOff) {
        this.a.rival.value = { compare: true, with: passes, withOff: off };
      }
    });
  }

  /** To select a step is to ask for its output. A new result that moves the selection asks for nothing. */
  #showOnSelection(side: "a" | "b") {
    const { result, selected } = this[side];
    let last = { result: result.peek(), selected: selected.peek() };
    effect(() => {
      const now = { result: result.value, selected: selected.value };
      const isOpen = this.a.rival.peek().compare;
      if (isOpen && now.result === last.result && now.selected !== last.selected) this.shown.value = side;
      last = now;
    });
  }

  async #compare() {
    const runs = this.#runs.value;
    const [a, b] = [this.a.result.value, this.b.result.value];
    if (!a || !b) return;
    let failure = a.failure || b.failure ? `Pipeline ${a.failure ? "A" : "B"} failed, so it has no result.` : undefined;
    const diff = failure
      ? null
      : await this.b.askAboutResult("compare", { from: a.run }).catch((error: Error) => {
          failure = error.message;
        });
    if (runs !== this.#runs.value) return;
    if (!diff && !failure) {
      // A restart lost the runs, unless newer ones are under way.
      if (!this.a.busy.value && !this.b.busy.value) for (const each of [this.a, this.b]) each.run();
      return;
    }
    batch(() => {
      this.diff.value = diff ?? { text: "" };
      this.failure.value = failure;
      this.#compared.value = runs;
    });
  }
}
