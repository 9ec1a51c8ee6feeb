// The page's Graph tab, as an embed's view.

import type { Experiment } from "../experiment";
import { GraphState } from "../graph/state";
import { GraphTab } from "../graph/tab";
import { Drawn } from "./drawn";

export default function Graph({ experiment }: { experiment: Experiment }) {
  return (
    <Drawn height={GraphState.of(experiment).scene.value?.layout?.bounds.height}>
      <GraphTab experiment={experiment} />
    </Drawn>
  );
}
