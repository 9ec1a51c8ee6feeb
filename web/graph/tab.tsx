// The Graph tab of the output pane.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Change } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { download } from "../files";
import { spotlight } from "../lessons/spotlight";
import { RunState } from "../run/state";
import { IconButton } from "../ui/icons";
import { Notice } from "../ui/parts";
import { Waiting } from "../ui/waiting";
import { Controls, describeLoop } from "./controls";
import { Drawing } from "./drawing";
import { fileName, standaloneSVG } from "./export";
import { Lights } from "./lights";
import { CameraButtons, Port } from "./port";
import { salientParts } from "./salient";
import { GraphState, type Scene } from "./state";

export function GraphTab({ experiment }: { experiment: Experiment }) {
  const state = GraphState.of(experiment);
  useLayoutEffect(() => state.start(), [state]);
  useLayoutEffect(() => void RunState.of(experiment), [experiment]); // it supplies the counts of a call
  const [scene, wait] = [state.scene.value, state.drawing.wait.value];
  const isWide = Boolean(experiment.framing.value.wide && scene?.layout);
  return (
    <div class="graph" data-wide={isWide} aria-busy={Boolean(wait?.isBusy)}>
      <Controls state={state} />
      <Waiting wait={wait} />
      {state.failure.value && (
        <Notice kind="error">
          <p>{state.failure.value}</p>
        </Notice>
      )}
      {scene?.layout ? <Stage {...{ experiment, state, scene }} /> : <Absence state={state} scene={scene} />}
    </div>
  );
}

function Stage({ experiment, state, scene }: { experiment: Experiment; state: GraphState; scene: Scene }) {
  const { camera } = state;
  const { figure, layout, query } = scene;
  const drawing = useRef<SVGGElement>(null);
  const isCode = query.kind !== "calls";
  const content = useMemo(
    () =>
      layout && (
        <Drawing
          figure={figure}
          layout={layout}
          isCode={isCode}
          onChoose={(node) => camera.dragged || (scene.chosen && state.choose(node))}
        />
      ),
    [scene],
  );
  const save = () => {
    if (!drawing.current || !layout) return;
    const step = experiment.result.value?.steps[query.step];
    const moment = query.when === "changes" ? "changed by" : query.when;
    const subject = (step?.depth ? step.name : experiment.passes.value) || "the passes";
    const svg = standaloneSVG(drawing.current, layout.bounds, `${titleOf(scene)}, ${moment} ${subject}`);
    const { overlay } = state.view.value;
    const words = [scene.picture.function ?? "", query.kind, overlay === "none" ? "" : overlay, moment, subject];
    download(fileName(words, svg), svg);
  };
  const spot = spotlight.value;
  useLayoutEffect(() => camera.follow(spot && layout ? salientParts(figure, layout, spot.made) : []), [scene, spot]);
  return (
    <>
      <Port
        camera={camera}
        label={`${titleOf(scene)}. Arrow keys pan, plus and minus zoom, and 0 fits.`}
        isChoosing={Boolean(scene.chosen)}
      >
        <g ref={drawing} class="drawing">
          {content}
        </g>
        <Lights experiment={experiment} scene={scene} />
      </Port>
      <div class="graph-foot">
        <p aria-live="polite">{scene.caption ?? changesIn(scene)}</p>
        <CameraButtons experiment={experiment} camera={camera} />
        <IconButton icon="download" label="Download SVG" disabled={Boolean(state.drawing.wait.value)} onClick={save} />
      </div>
    </>
  );
}

/** Says why there is no drawing, and offers the parts of a graph that is too large. */
function Absence({ state, scene }: { state: GraphState; scene: Scene | undefined }) {
  if (!scene) return <div class="graph-absence" />;
  const { picture, query } = scene;
  const [nodes, edges] = picture.tooLarge ?? [];
  if (nodes === undefined || edges === undefined) {
    return (
      <p class="graph-absence">
        There is no function with a body to draw {query.when === "before" ? "before" : "after"} this step.
      </p>
    );
  }
  const size = `${nodes.toLocaleString("en")} ${nounOf(scene)}s and ${edges.toLocaleString("en")} edges`;
  const offers = (picture.loops ?? []).map((loop, i) => ({ ...loop, label: describeLoop(loop, i) }));
  const others = offers.filter(({ header }) => header !== picture.loop).slice(0, 12);
  let advice = "It has no loop to show alone, but the pass dot-cfg gives all of it for Graphviz.";
  if (others.length > 0) advice = "Look at one loop at a time:";
  if (query.kind === "calls") advice = "Choose a function above, to see its callers and callees.";
  return (
    <div class="graph-absence" role="status">
      <p>
        <b>This graph is too large to read:</b> {size}, where the limits are {picture.limit?.join(" and ")}. {advice}
      </p>
      {others.map(({ header, label }) => (
        <button key={header} type="button" onClick={() => state.limitTo(header)}>
          {label}
        </button>
      ))}
    </div>
  );
}

function titleOf({ query, picture }: Scene): string {
  const kind = { cfg: "Control-flow graph", tree: "Dominator tree", calls: "Call graph" }[query.kind];
  return picture.function ? `${kind} of ${picture.function}` : kind;
}

function nounOf({ query }: Scene): string {
  return query.kind === "calls" ? "function" : "block";
}

/** Such as "@f: 5 blocks. Added (+): 1 block, 2 edges." */
function changesIn(scene: Scene): string {
  const { nodes = [], edges = [], function: name } = scene.picture;
  const counted = (things: { change?: Change }[], noun: string) =>
    `${things.length} ${noun}${things.length === 1 ? "" : "s"}`;
  const tally = (change: Change, heading: string) => {
    const parts = [
      counted(
        nodes.filter((node) => node.change === change),
        nounOf(scene),
      ),
      counted(
        edges.filter((edge) => edge.change === change),
        "edge",
      ),
    ].filter((part) => !part.startsWith("0"));
    return parts.length ? ` ${heading}: ${parts.join(", ")}.` : "";
  };
  const size = counted(
    nodes.filter(({ change }) => change !== "removed"),
    nounOf(scene),
  );
  return `${name ? `${name}: ` : ""}${size}.${tally("added", "Added (+)")}${tally("removed", "Removed (−)")}`;
}
