// The result's side of an embed: the IR after a step, or another view of that step.

import type { ComponentType } from "preact";
import { outputEditor } from "../editor/output";
import type { Experiment } from "../experiment";
import { ProofView } from "../proof/view";
import { Waiting } from "../ui/waiting";
import { Editor } from "./editor";
import { late } from "./late";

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

export function Result({ experiment }: Props) {
  const Body = resultViewFor(experiment.tab.value)?.Body ?? Text;
  return <Body experiment={experiment} />;
}

function Text({ experiment }: Props) {
  const view = experiment.view.value;
  return (
    <>
      <Pending experiment={experiment} />
      {view?.mode === "diff" && !view.text && <p class="cover">Nothing changed.</p>}
      <Editor create={outputEditor} experiment={experiment} hidden={!view?.text} />
    </>
  );
}

function Printed({ experiment }: Props) {
  const view = experiment.view.value;
  return (
    <>
      <Pending experiment={experiment} />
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

function Pending({ experiment }: Props) {
  const wait = experiment.text.wait.value;
  return (
    <>
      <Waiting wait={wait} controlsRun />
      {!experiment.view.value && <p class="cover">{!wait?.isBusy && "No result"}</p>}
    </>
  );
}
