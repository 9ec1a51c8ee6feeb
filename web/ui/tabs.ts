// What the output pane can show of a step besides its text.

import type { ComponentType } from "preact";
import type { Source } from "../answer";
import type { Experiment } from "../experiment";
import { GraphState } from "../graph/state";
import { GraphTab } from "../graph/tab";
import { RunState } from "../run/state";
import { RunTab } from "../run/tab";

export interface Tab {
  /** Links hold it, so it never changes. After a slash, `experiment.tab` may say more, which the tab reads. */
  name: string;
  label: string;
  Body: ComponentType<{ experiment: Experiment }>;
  /** What tells whether the tab's view is current. */
  source(experiment: Experiment): Source;
  /** Whether the step's remarks stay below it. */
  hasRemarks?: boolean;
}

export const tabs: Tab[] = [
  {
    name: "graph",
    label: "Graph",
    Body: GraphTab,
    source: (experiment) => GraphState.of(experiment).drawing,
    hasRemarks: true,
  },
  { name: "run", label: "Run", Body: RunTab, source: (experiment) => RunState.of(experiment).call },
];
