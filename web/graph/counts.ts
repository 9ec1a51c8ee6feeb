// Numbers that were measured by running the IR, to lay over the control-flow graph in place of estimates.

import { type Signal, signal } from "@preact/signals";
import type { Id } from "../engine/protocol";
import type { Experiment } from "../experiment";

/** How often the blocks and edges of the IR after one step of one result ran. What is not listed never did. */
export interface Counts {
  run: number;
  step: number;
  call: string;
  blocks: { id: Id; count: number }[];
  edges: { from: Id; to: Id; count: number }[];
}

const byExperiment = new WeakMap<Experiment, Signal<Counts | undefined>>();

/** The frequency overlay shows this signal's counts while their step is selected. */
export function countsOf(experiment: Experiment): Signal<Counts | undefined> {
  const counts = byExperiment.get(experiment) ?? signal<Counts | undefined>(undefined);
  byExperiment.set(experiment, counts);
  return counts;
}
