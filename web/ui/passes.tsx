// The Passes pane: the tree, and what there is to say about the run as a whole.

import type { ComponentChildren } from "preact";
import type { Experiment } from "../experiment";
import { CauseNotices } from "./causes";
import { Counterexample } from "./checks";
import { FilterBar, useFilter } from "./filter";
import { Notice } from "./parts";
import { OptionsButton, SwitchedNotice } from "./switches";
import { PassTree } from "./tree";
import { staleness } from "./waiting";

interface Props {
  experiment: Experiment;
  title?: string;
  /** What the notice of a failure offers. */
  ifFailed?: ComponentChildren;
}

export function PassesPane({ experiment, title = "Passes", ifFailed }: Props) {
  const result = experiment.result.value;
  const filter = useFilter(experiment, result);
  // This one bears on the whole result, so it is not folded away with the rest.
  const costs = result?.warnings?.find((warning) => warning.startsWith("optplay has no costs for"));
  const warnings = result?.warnings?.filter((warning) => warning !== costs) ?? [];
  return (
    <div class="pane passes" {...staleness(experiment.wait.value)}>
      <div class="pane-head">
        <h2>{title}</h2>
        <OptionsButton experiment={experiment} />
        {result && <FilterBar experiment={experiment} result={result} filter={filter} />}
      </div>
      {result && <PassTree experiment={experiment} result={result} filter={filter} label={title} />}
      {result?.failure && (
        <Notice kind="error">
          {result.failureKind === "check" ? <Counterexample text={result.failure} /> : <p>{result.failure}</p>}
          {result.failureKind !== "limit" && ifFailed}
        </Notice>
      )}
      <CauseNotices experiment={experiment} />
      <SwitchedNotice experiment={experiment} />
      {costs && (
        <Notice kind="info">
          <p>{costs}</p>
        </Notice>
      )}
      {warnings.length > 0 && <Warnings warnings={warnings} />}
    </div>
  );
}

/** Long warnings are folded away under a few words. */
function Warnings({ warnings }: { warnings: string[] }) {
  const lines = warnings.map((warning) => <p key={warning}>{warning}</p>);
  const summary = warnings.join().length >= 200 && "Not everything ran as it does in LLVM";
  return (
    <Notice kind="warning">
      {summary ? (
        <details>
          <summary>{summary}</summary>
          {lines}
        </details>
      ) : (
        lines
      )}
    </Notice>
  );
}
