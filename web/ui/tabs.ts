// What the output pane can show of a step besides its text.

import type { ComponentType } from "preact";
import type { Experiment } from "../experiment";

export interface Tab {
  /** Links hold it, so it never changes. */
  name: string;
  label: string;
  Body: ComponentType<{ experiment: Experiment }>;
}

export const tabs: Tab[] = [];
