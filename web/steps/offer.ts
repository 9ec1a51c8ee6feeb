// Which steps of a run can be stepped through.

import { type Signal, signal } from "@preact/signals";
import type { Step } from "../engine/protocol";
import type { Experiment } from "../experiment";

const byExperiment = new WeakMap<Experiment, Signal<string[]>>();

/** The engine is asked once for the passes that tell their steps, since a plugin may add some. */
function narratorsOf(experiment: Experiment): Signal<string[]> {
  const known = byExperiment.get(experiment);
  if (known) return known;
  const narrators = signal<string[]>([]);
  byExperiment.set(experiment, narrators);
  // A failed engine is reported beside the result, and is asked again with the next one.
  const take = (names?: string[] | null) => {
    if (names) narrators.value = names;
    else byExperiment.delete(experiment);
  };
  experiment.ask("narrators", {}).then(take, () => take());
  return narrators;
}

export function canBeSteppedThrough(experiment: Experiment, step: Step | undefined): boolean {
  if (!step?.depth || step.skipped) return false;
  return narratorsOf(experiment).value.some((name) => step.name === name || step.name.startsWith(`${name}<`));
}
