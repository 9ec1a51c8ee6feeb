// What the output pane can show of a step besides its text.

import type { ComponentType } from "preact";
import type { Source } from "../answer";
import type { Experiment } from "../experiment";
import { GraphState } from "../graph/state";
import { GraphTab } from "../graph/tab";
import { ProofState } from "../proof/state";
import { ProofView } from "../proof/view";
import { RunState } from "../run/state";
import { RunTab } from "../run/tab";
import { canBeSteppedThrough } from "../steps/offer";
import { StepsState } from "../steps/state";
import { StepsTab } from "../steps/tab";

export interface Tab {
  /** Links hold it, so it never changes. After a slash, `experiment.tab` may say more, which the tab reads. */
  name: string;
  label: string;
  Body: ComponentType<{ experiment: Experiment }>;
  /** What tells whether the tab's view is current. */
  source(experiment: Experiment): Source;
  /** Whether the step's remarks stay below it. */
  hasRemarks?: boolean;
  /** Whether it is about the IR as it was typed, whatever step is selected. */
  isOfInput?: boolean;
  /** Whether it is offered. Without this, it always is. */
  applies?(experiment: Experiment): boolean;
}

export const tabs: Tab[] = [
  {
    name: "graph",
    label: "Graph",
    Body: GraphTab,
    source: (experiment) => GraphState.of(experiment).drawing,
    hasRemarks: true,
  },
  {
    name: "steps",
    label: "Steps",
    Body: StepsTab,
    source: (experiment) => StepsState.of(experiment).drawing,
    applies: (experiment) => canBeSteppedThrough(experiment, experiment.result.value?.steps[experiment.selected.value]),
  },
  { name: "run", label: "Run", Body: RunTab, source: (experiment) => RunState.of(experiment).call },
  {
    name: "proof",
    label: "Proof",
    Body: ProofView,
    source: (experiment) => ProofState.of(experiment).answer,
    isOfInput: true,
    applies: (experiment) => experiment.hasPair.value,
  },
];
