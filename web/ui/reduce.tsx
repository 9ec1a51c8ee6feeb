// The Reduce button, and the notice that tells what came of it.

import type { Address } from "../address";
import type { Reduction } from "../engine/protocol";
import type { Experiment } from "../experiment";
import type { Reducer } from "../reducer";
import { CopyButton, Notice } from "./parts";

export interface ReduceProps {
  reducer: Reducer;
  experiment: Experiment;
}

export function ReduceButton({ reducer, experiment }: ReduceProps) {
  return (
    <button
      type="button"
      class="quiet"
      title="Shrink the pipeline and the IR while something stays true"
      disabled={!experiment.result.value || experiment.stale.value}
      onClick={() => reducer.open()}
    >
      Reduce
    </button>
  );
}

/** What the notice of a failed run offers. */
export function FailureActions({ reducer, address }: { reducer: Reducer; address: Address }) {
  const reduce = () => {
    reducer.open();
    reducer.start("");
  };
  return (
    <>
      <CopyButton label="Copy a link to this" text={() => address.link()} disabled={address.overflowed.value} />
      {!reducer.reduced.value?.isComplete && (
        <button type="button" onClick={reduce}>
          Reduce it
        </button>
      )}
    </>
  );
}

export function ReducedNotice({ reducer, address }: { reducer: Reducer; address: Address }) {
  const reduced = reducer.reduced.value;
  if (!reduced) return null;
  return (
    <Notice kind="info">
      <p>
        {reduced.isComplete ? "Reduced" : "Stopped early, having reduced"} {size(reduced.first)} to{" "}
        <b>{size(reduced.best)}</b>.
      </p>
      <CopyButton label="Copy its link" text={() => address.link()} disabled={address.overflowed.value} />
      <button type="button" onClick={() => reducer.undo()}>
        Undo
      </button>
      <button type="button" onClick={() => reducer.dismiss()}>
        Dismiss
      </button>
    </Notice>
  );
}

export function size({ steps, instructions }: Reduction): string {
  const passes = `${steps} ${steps === 1 ? "pass" : "passes"}`;
  return `${passes} and ${instructions.toLocaleString("en")} ${instructions === 1 ? "instruction" : "instructions"}`;
}
