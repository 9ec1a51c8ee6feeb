// The Steps tab of the output pane: one viewer for every algorithm that tells its steps.

import { useLayoutEffect } from "preact/hooks";
import type { Experiment } from "../experiment";
import { Drawing } from "../graph/drawing";
import { CameraButtons, Port } from "../graph/port";
import { Notice } from "../ui/parts";
import { Waiting } from "../ui/waiting";
import { Controls, stepByKey } from "./controls";
import { canBeSteppedThrough } from "./offer";
import { type Scene, StepsState } from "./state";
import { Tables } from "./tables";

export function StepsTab({ experiment }: { experiment: Experiment }) {
  const state = StepsState.of(experiment);
  useLayoutEffect(() => state.start(), [state]);
  const [scene, wait] = [state.scene.value, state.drawing.wait.value];
  const isWide = Boolean(experiment.framing.value.wide && scene?.layout);
  const isSilent = state.story.value !== undefined && state.count.value === 0;
  return (
    <div
      class="graph steps"
      data-wide={isWide}
      aria-busy={Boolean(wait?.isBusy)}
      onKeyDownCapture={(event) => stepByKey(state, event)}
    >
      {state.count.value > 0 && <Controls state={state} />}
      <Waiting wait={wait} />
      {state.failure.value && (
        <Notice kind="error">
          <p>{state.failure.value}</p>
        </Notice>
      )}
      {scene && <Stage {...{ experiment, state, scene }} />}
      {isSilent && <Silence experiment={experiment} />}
    </div>
  );
}

function Stage({ experiment, state, scene }: { experiment: Experiment; state: StepsState; scene: Scene }) {
  const { story, frame, figure, layout } = scene;
  const title = `${story.pass} on ${frame.function}`;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long one scrolls, so the keyboard must reach it */}
      <p class="steps-sentence" aria-live="polite" tabIndex={0}>
        {frame.sentence}
      </p>
      <div class="steps-stage">
        {layout ? (
          <Port
            camera={state.camera}
            label={`${title}. Left and Right step, Space plays, and Shift with an arrow key pans.`}
          >
            <g class="drawing">
              <Drawing figure={figure} layout={layout} isCode />
            </g>
          </Port>
        ) : (
          <p class="graph-absence">{frame.function} is too large to draw.</p>
        )}
        {story.tables && <Tables scene={scene} />}
      </div>
      <div class="graph-foot">
        <p>
          {title} {story.cut && <b>{story.cut}</b>}
        </p>
        {layout && <CameraButtons experiment={experiment} camera={state.camera} />}
      </div>
    </>
  );
}

const mostOffers = 8;

/** Says why there are no steps, and offers the passes that have some. */
function Silence({ experiment }: { experiment: Experiment }) {
  const [steps, selected] = [experiment.result.value?.steps ?? [], experiment.selected.value];
  const others = steps.flatMap((step, i) => (i !== selected && canBeSteppedThrough(experiment, step) ? [i] : []));
  const skipped = steps[selected]?.skipped;
  const reason = skipped ? `This step was skipped: ${skipped}.` : "There is nothing to step through here.";
  const select = (index: number) => {
    experiment.selected.value = index;
  };
  return (
    <div class="graph-absence" role="status">
      <p>
        {reason} {others.length > 0 ? "These passes tell their steps:" : "Try mem2reg, sccp, gvn or print<liveness>."}
      </p>
      {others.slice(0, mostOffers).map((index) => (
        <button key={index} type="button" onClick={() => select(index)}>
          {steps[index]?.name} on {steps[index]?.unit}
        </button>
      ))}
    </div>
  );
}
