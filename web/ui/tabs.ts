// What the output pane can show of a step besides its text.

import type { ComponentType } from "preact";
import type { Experiment } from "../experiment";
import { GraphTab } from "../graph/tab";
import { RunTab } from "../run/tab";

export interface Tab {
  /** Links hold it, so it never changes. After a slash, `experiment.tab` may say more, which the tab reads. */
  name: string;
  label: string;
  Body: ComponentType<{ experiment: Experiment }>;
  /** Whether the step's remarks stay below it. */
  hasRemarks?: boolean;
}

export const tabs: Tab[] = [
  { name: "graph", label: "Graph", Body: GraphTab, hasRemarks: true },
  { name: "run", label: "Run", Body: RunTab },
];
