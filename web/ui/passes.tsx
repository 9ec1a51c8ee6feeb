// The Passes pane: the tree, and what there is to say about the run as a whole.

import type { Experiment } from "../experiment";
import { Notice } from "./parts";
import { OptionsButton, SwitchedNotice } from "./switches";
import { PassTree } from "./tree";

export function PassesPane({ experiment }: { experiment: Experiment }) {
  const result = experiment.result.value;
  return (
    <div class="pane passes" data-stale={experiment.stale.value}>
      <div class="pane-head">
        <h2>Passes</h2>
        <OptionsButton experiment={experiment} />
      </div>
      <PassTree experiment={experiment} />
      {result?.failure && (
        <Notice kind="error">
          <p>{result.failure}</p>
        </Notice>
      )}
      <SwitchedNotice experiment={experiment} />
      {result?.warnings && <Warnings warnings={result.warnings} />}
    </div>
  );
}

function Warnings({ warnings }: { warnings: string[] }) {
  const lines = warnings.map((warning) => <p key={warning}>{warning}</p>);
  const isBrief = warnings.join().length < 200;
  return (
    <Notice kind="warning">
      {isBrief ? (
        lines
      ) : (
        <details>
          <summary>Not everything ran as it does in LLVM</summary>
          {lines}
        </details>
      )}
    </Notice>
  );
}
