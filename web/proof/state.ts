// The Proof view's state for one experiment. It is about the IR as it was typed, so the pipeline has no part in it.

import { computed, signal, untracked } from "@preact/signals";
import { Answer } from "../answer";
import type { ProofQuery, Proofs } from "../engine/protocol";
import type { Experiment } from "../experiment";

const byExperiment = new WeakMap<Experiment, ProofState>();

/** How many times the usual work a second try may do, and then a third. */
const harder = 10;

export class ProofState {
  /** It outlives the view, so that a look at another does not lose a long proof's verdict. */
  static of(experiment: Experiment): ProofState {
    const state = byExperiment.get(experiment) ?? untracked(() => new ProofState(experiment));
    byExperiment.set(experiment, state);
    return state;
  }

  readonly answer: Answer<ProofQuery, Proofs>;
  /** It holds only for the text that it was raised for. */
  readonly #raised = signal<ProofQuery | undefined>(undefined);

  private constructor(experiment: Experiment) {
    // The run is what reads the IR, and says whether it has a fault.
    const wait = computed(() =>
      experiment.busy.value || experiment.irFault.value ? experiment.wait.value : undefined,
    );
    this.answer = new Answer<ProofQuery, Proofs>({
      sources: [{ wait, era: experiment.era }],
      question: () => {
        const [ir, raised] = [experiment.ir.value, this.#raised.value];
        const effort = raised?.ir === ir ? raised.effort : 1;
        // With the era in it, the same text is asked about again once it has been opened anew.
        return { ir, repair: experiment.repairing.value, effort, era: experiment.era.value };
      },
      isReady: () => experiment.showsProof.value && !wait.value,
      ask: ({ ir, repair, effort }) => experiment.ask("prove", { ir, repair, effort }),
      cancel: () => experiment.cancel("prove"),
      doing: () => "Proving",
    });
    this.answer.start();
  }

  tryHarder() {
    const asked = this.answer.shown.value?.question;
    if (asked) this.#raised.value = { ...asked, effort: harder * (asked.effort ?? 1) };
  }
}
