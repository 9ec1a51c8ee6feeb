// Numbers that were measured by running the IR, to lay over the control-flow graph in place of estimates.

import { type Signal, signal } from "@preact/signals";
import type { Counts } from "../engine/protocol";
import type { Experiment } from "../experiment";

/** How often the blocks and edges ran in a call, on both sides of one step of one result. */
export interface Measurement {
  run: number;
  step: number;
  call: string;
  before: Counts | undefined;
  after: Counts | undefined;
}

const byExperiment = new WeakMap<Experiment, Signal<Measurement | undefined>>();

/** The frequency overlay shows this signal's counts while their step is selected. */
export function countsOf(experiment: Experiment): Signal<Measurement | undefined> {
  const counts = byExperiment.get(experiment) ?? signal<Measurement | undefined>(undefined);
  byExperiment.set(experiment, counts);
  return counts;
}
