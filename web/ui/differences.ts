// Where a pass is known to differ from LLVM's, for the places that report that it changed nothing.

import type { Result, Step } from "../engine/protocol";

/** A step's pass, without its parameters. */
export function passOf(step: Step): string {
  return step.key?.replace(/#\d+$/, "") ?? step.name;
}

/** The differences of more passes than this would bury the output. Each is still on its own step. */
const mostPasses = 3;

/** Gives a sentence or two for each pass of a step that ran and changed nothing. */
export function differencesAt({ steps, differences = {} }: Result, index: number): string[] {
  const step = steps[index];
  if (!step || step.changed || step.failed) return [];
  const end = steps.findIndex(({ depth }, i) => i > index && depth <= step.depth);
  const ran = steps.slice(index, end < 0 ? undefined : end).filter(({ skipped }) => !skipped);
  const passes = [...new Set(ran.map(passOf))].filter((pass) => differences[pass]);
  if (passes.length > mostPasses) return [];
  return passes.map((pass) => `No change from ${pass}. Known differences from LLVM’s: ${differences[pass]}`);
}
