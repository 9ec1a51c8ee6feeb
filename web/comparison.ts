// The state of a comparison: a second experiment that follows the first in all but its pipeline, and the diff
// between their results. The first experiment holds the second's pipeline, so that links and drafts have it.
// The second side may instead be what opt printed: the second experiment then has that as its IR, and no passes.

import { batch, computed, effect, untracked } from "@preact/signals";
import type { Session } from "./engine/engine";
import { type AnswerOnRun, Experiment } from "./experiment";
import { shareLinking } from "./source/linking";

/** What the output pane shows: the diff of the results, or the selected step of one pipeline. */
export type Shown = "difference" | "a" | "b";

export class Comparison {
  readonly a: Experiment;
  readonly b: Experiment;
  readonly shown = computed<Shown>(() => {
    const { side } = this.a.framing.value;
    return side === "a" || side === "b" ? side : "difference";
  });
  readonly isPasted = computed(() => Boolean(this.a.rival.value.withPasted));
  readonly hasSecondSide = computed(() => !this.isPasted.value || Boolean(this.a.rival.value.withOutput?.trim()));
  readonly difference: AnswerOnRun<"compare">;
  readonly diff = computed(() => this.difference.shown.value?.reply);
  /** Why there is no diff. */
  readonly failure = computed(() => {
    const [a, b] = [this.a.result.value?.failure, this.b.result.value?.failure];
    return a || b ? `Pipeline ${a ? "A" : "B"} failed, so it has no result.` : undefined;
  });
  /** The opening of the first experiment that the second was opened with, while the comparison is open. */
  #opening: number | undefined;
  /** Whether the second was opened with pasted text. */
  #holdsPasted = false;

  constructor(a: Experiment, session: Session) {
    this.a = a;
    this.b = new Experiment(session, { ir: "", passes: "" }, a.display);
    shareLinking(a, this.b);
    effect(() => this.#follow());
    effect(() => this.#report());
    this.#showOnSelection("a");
    this.#showOnSelection("b");
    this.difference = this.b.answer("compare", {
      sources: [a, this.b],
      question: () => {
        const from = a.result.value?.run;
        const isWanted = a.rival.value.compare && this.hasSecondSide.value && !this.failure.value;
        return isWanted && from !== undefined ? { from } : undefined;
      },
      doing: () => "Comparing the results",
      isReady: () => !a.wait.value && !this.b.wait.value,
      onLost: () => a.runIfLost(),
    });
    this.difference.start();
  }

  show(shown: Shown) {
    this.a.frame({ side: shown === "difference" ? undefined : shown });
  }

  /** Makes the second side what opt printed. The second pipeline is kept, and so is the text after `usePipeline`. */
  usePasted(withOutput = this.a.rival.value.withOutput) {
    this.a.rival.value = { ...this.a.rival.value, withPasted: true, withOutput };
    this.show("difference");
  }

  usePipeline() {
    this.a.rival.value = { ...this.a.rival.value, withPasted: undefined };
  }

  /** Gives the second experiment the first one's input. While the comparison is closed, it runs nothing. */
  #follow() {
    const {
      compare,
      with: second = "",
      withOff: off,
      withOutput = "",
      withStep,
      withView,
      withLook,
    } = this.a.rival.value;
    const isPasted = this.isPasted.value;
    const opening = compare ? this.a.openings.value : undefined;
    const isNew = opening !== this.#opening || isPasted !== this.#holdsPasted;
    [this.#opening, this.#holdsPasted] = [opening, isPasted];
    if (!compare) return;
    const setup = isPasted ? {} : { ...this.a.setup.value, off };
    const [ir, passes] = isPasted ? [withOutput, ""] : [this.a.ir.value, second];
    const repairing = isPasted || this.a.repairing.value;
    const input = { ...setup, ir, passes, unrepaired: !repairing };
    if (isNew) untracked(() => this.b.open({ ...input, step: withStep, view: withView, look: withLook }));
    batch(() => {
      this.b.ir.value = ir;
      this.b.source.open(isPasted ? undefined : this.a.source.linked.value);
      this.b.repairing.value = repairing;
      this.b.passes.value = passes;
      if (JSON.stringify(setup) !== JSON.stringify(this.b.setup.peek())) this.b.setup.value = setup;
    });
  }

  /** Tells the first experiment of edits to the second. Of the setup, only the steps that are off are its own. */
  #report() {
    const [passes, { off, ...shared }] = [this.b.passes.value, this.b.setup.value];
    const { ir, step, view, look } = this.b.linked.value;
    const [rival, { off: offInA, ...sharedInA }] = [this.a.rival.peek(), this.a.setup.peek()];
    if (!rival.compare || this.#opening !== this.a.openings.peek()) return;
    if (this.#holdsPasted !== this.isPasted.peek()) return;
    const texts = this.#holdsPasted ? { withOutput: ir } : { with: passes, withOff: off };
    const reported = { ...rival, ...texts, withStep: step, withView: view, withLook: look };
    const hasNewSetup = !this.#holdsPasted && JSON.stringify(shared) !== JSON.stringify(sharedInA);
    batch(() => {
      if (hasNewSetup) this.a.setup.value = { ...shared, off: offInA };
      if (JSON.stringify(reported) !== JSON.stringify(rival)) this.a.rival.value = reported;
    });
  }

  /** To select a step is to ask for its output. A new result or a link that moves the selection asks for nothing. */
  #showOnSelection(side: "a" | "b") {
    const { result, selected, openings } = this[side];
    let last = { result: result.peek(), opening: openings.peek(), selected: selected.peek() };
    effect(() => {
      const now = { result: result.value, opening: openings.value, selected: selected.value };
      const isByUser = now.result === last.result && now.opening === last.opening && now.selected !== last.selected;
      if (isByUser && this.a.rival.peek().compare) this.show(side);
      last = now;
    });
  }
}
