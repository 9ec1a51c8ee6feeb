// A step is kept by what it is, since its index changes whenever a pass is added.

import type { Step, StepName } from "./engine/protocol";

function namesakes(steps: Step[], { name = "", unit = "" }: StepName): number[] {
  const found: number[] = [];
  steps.forEach((step, i) => {
    if (step.name === name && (step.unit ?? "") === unit) found.push(i);
  });
  return found;
}

/** Names a step so that it can be found in another run. The root needs no name. */
export function nameOf(steps: Step[], index: number): StepName {
  const step = steps[index];
  if (!step || index === 0) return {};
  return { name: step.name, unit: step.unit ?? "", nth: namesakes(steps, step).indexOf(index) };
}

/** Finds a step by its name, or else gives the root. */
export function indexOf(steps: Step[], name: StepName): number {
  return namesakes(steps, name)[name.nth ?? 0] ?? 0;
}
