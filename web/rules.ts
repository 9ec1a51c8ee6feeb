// The state of the user's own peephole rules: their text, which is a part of the setup, and the checker's verdicts.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { RightRule } from "./engine/protocol";
import type { Experiment, FaultIn } from "./experiment";

export class OwnRules {
  readonly text = signal("");
  /** Whether the editor shows. The rules run either way. */
  readonly isOpen = signal(false);
  readonly right = signal<RightRule[]>([]);
  readonly faults = signal<FaultIn[]>([]);
  readonly #checked = signal("");
  readonly checking = computed(() => this.#checked.value !== this.text.value);

  constructor(experiment: Experiment) {
    const inSetup = computed(() => experiment.setup.value.rules ?? "");
    // Rules that come from a link or the draft change the result, so they are shown.
    effect(() => {
      const rules = inSetup.value;
      if (rules === this.text.peek()) return;
      this.#accept("", [], []);
      this.text.value = rules;
      this.isOpen.value = rules !== "";
    });
    this.text.subscribe((rules) => {
      if (rules !== inSetup.peek()) untracked(() => experiment.configure({ rules: rules || undefined }));
      if (rules) this.#check(experiment, rules);
      else this.#accept("", [], []);
    });
  }

  async #check(experiment: Experiment, source: string) {
    const verdicts = await experiment.checkRules(source).catch((error: Error) => ({
      right: [],
      faults: [{ from: 0, to: 0, line: 1, message: error.message }],
    }));
    if (!verdicts || source !== this.text.peek()) return;
    const { right = [], faults = [] } = verdicts;
    this.#accept(
      source,
      right,
      faults.map((fault) => ({ ...fault, source })),
    );
  }

  #accept(source: string, right: RightRule[], faults: FaultIn[]) {
    batch(() => {
      this.#checked.value = source;
      this.right.value = right;
      this.faults.value = faults;
    });
  }
}
