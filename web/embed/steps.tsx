// The page's Steps tab, as an embed's view.

import { useSignalEffect } from "@preact/signals";
import type { Experiment } from "../experiment";
import { canBeSteppedThrough } from "../steps/offer";
import { StepsTab } from "../steps/tab";
import steps from "../style/steps.css";
import { Drawn } from "./drawn";
import { addStyles } from "./styles";

addStyles(steps);

export default function Steps({ experiment }: { experiment: Experiment }) {
  // The whole pipeline has no steps of its own, and an author who names no pass means the first that has.
  useSignalEffect(() => {
    if (experiment.selected.value !== 0) return;
    const first = experiment.result.value?.steps.findIndex((step) => canBeSteppedThrough(experiment, step)) ?? -1;
    if (first <= 0) return;
    const view = experiment.tab.peek();
    experiment.selected.value = first;
    // The stepper rewinds for another pass, but the author's position was meant for this one.
    queueMicrotask(() => {
      experiment.tab.value = view;
    });
  });
  return (
    <Drawn>
      <StepsTab experiment={experiment} />
    </Drawn>
  );
}
