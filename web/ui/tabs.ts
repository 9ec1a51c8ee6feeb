// What the output pane can show of a step besides its text.

import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Source, Wait } from "../answer";
import type { Experiment } from "../experiment";
import { RunState } from "../run/state";
import { canBeSteppedThrough } from "../steps/offer";
import { extras, extrasFailed, late } from "./late";

export interface Tab {
  /** Links hold it, so it never changes. After a slash, `experiment.tab` may say more, which the tab reads. */
  name: string;
  label: string;
  Body: ComponentType<{ experiment: Experiment }>;
  /** What tells whether the tab's view is current. */
  source(experiment: Experiment): Pick<Source, "wait">;
  /** Whether the step's remarks stay below it. */
  hasRemarks?: boolean;
  /** Whether it is about the IR as it was typed, whatever step is selected. */
  isOfInput?: boolean;
  /** Whether it is offered. Without this, it always is. */
  applies?(experiment: Experiment): boolean;
}

/** Stands for a view whose code has not come. */
const unloaded = {
  wait: computed<Wait>(() => ({ message: "This view has not been loaded.", isBusy: !extrasFailed.value })),
};

export const tabs: Tab[] = [
  {
    name: "graph",
    label: "Graph",
    Body: late((extras) => extras.GraphTab),
    source: (experiment) => extras()?.GraphState.of(experiment).drawing ?? unloaded,
    hasRemarks: true,
  },
  {
    name: "steps",
    label: "Steps",
    Body: late((extras) => extras.StepsTab),
    source: (experiment) => extras()?.StepsState.of(experiment).drawing ?? unloaded,
    applies: (experiment) => canBeSteppedThrough(experiment, experiment.result.value?.steps[experiment.selected.value]),
  },
  {
    name: "run",
    label: "Run",
    Body: late((extras) => extras.RunTab),
    source: (experiment) => RunState.of(experiment).call,
  },
  {
    name: "proof",
    label: "Proof",
    Body: late((extras) => extras.ProofView),
    source: (experiment) => extras()?.ProofState.of(experiment).answer ?? unloaded,
    isOfInput: true,
    applies: (experiment) => experiment.hasPair.value,
  },
];
