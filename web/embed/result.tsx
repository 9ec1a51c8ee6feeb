// The result's side of an embed: the IR after a step, or another view of that step.

import type { ComponentType } from "preact";
import { useCallback } from "preact/hooks";
import { outputEditor } from "../editor/output";
import type { Experiment } from "../experiment";
import { ProofView } from "../proof/view";
import { Waiting } from "../ui/waiting";
import { Editor } from "./editor";
import { late } from "./late";
import type { Recorded } from "./record";

interface Props {
  experiment: Experiment;
}

interface ResultView {
  label: string;
  Body: ComponentType<Props>;
  /** Whether it is a drawing, which needs more room than text. */
  isDrawn?: boolean;
}

/** By the first word of a link's view. */
const views = new Map<string | undefined, ResultView>([
  ["graph", { label: "Graph", Body: late(() => import("./graph")), isDrawn: true }],
  ["steps", { label: "Steps", Body: late(() => import("./steps")), isDrawn: true }],
  ["printed", { label: "Printed", Body: Printed }],
  ["proof", { label: "Proof", Body: (props) => <ProofView {...props} controlsRun /> }],
]);

/** Gives nothing for a view that an embed shows as IR. */
export function resultViewFor(view: string): ResultView | undefined {
  return views.get(view.split("/")[0]);
}

export function Result({ experiment, recorded }: Props & { recorded: Recorded }) {
  const Body = resultViewFor(experiment.tab.value)?.Body;
  return Body ? <Body experiment={experiment} /> : <Text experiment={experiment} recorded={recorded} />;
}

function Text({ experiment, recorded }: Props & { recorded: Recorded }) {
  const [view, record] = [experiment.view.value, recorded.view.value];
  const create = useCallback(() => outputEditor(experiment, recorded.view), [experiment, recorded]);
  return (
    <>
      {!recorded.isAsleep.value && <Pending experiment={experiment} isEmpty={!view && !record} />}
      {view?.mode === "diff" && !view.text && <p class="cover">Nothing changed.</p>}
      <Editor create={create} experiment={experiment} hidden={!(view ?? record)?.text} />
    </>
  );
}

function Printed({ experiment }: Props) {
  const view = experiment.view.value;
  return (
    <>
      <Pending experiment={experiment} isEmpty={!view} />
      {view && !view.printed && <p class="cover">Nothing was printed.</p>}
      {view?.printed && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <pre class="printed" tabIndex={0}>
          {view.printed}
        </pre>
      )}
    </>
  );
}

function Pending({ experiment, isEmpty }: Props & { isEmpty: boolean }) {
  const wait = experiment.text.wait.value;
  return (
    <>
      <Waiting wait={wait} controlsRun />
      {isEmpty && <p class="cover">{!wait?.isBusy && "No result"}</p>}
    </>
  );
}
