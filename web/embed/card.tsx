// What an embed looks like.

import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { whatThisIs } from "../credit";
import { irEditor, pipelineEditor } from "../editor/input";
import type { Linked, StepName } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { ProofState } from "../proof/state";
import { staleness } from "../ui/waiting";
import { Editor } from "./editor";
import { late } from "./late";
import { Notes } from "./notes";
import type { Recorded } from "./record";
import { Result, resultViewFor } from "./result";
import { useStacking } from "./stacking";

const Source = late(() => import("./source"));

/** What the element's attributes ask for. */
export interface Options {
  readonly: boolean;
  theme?: string;
  /** If present, the result waits for a click on a button, which has this label unless it is empty. */
  reveal?: string;
  playground?: string;
}

interface CardProps {
  experiment: Experiment;
  recorded: Recorded;
  /** The author's example, which `reset` brings back. */
  original: Linked;
  reset(): void;
  /** The fragment of a link to what is shown. */
  fragment: ReadonlySignal<string | undefined>;
  options: Options;
}

export function Card({ experiment, recorded, original, reset, fragment, options }: CardProps) {
  const { readonly, theme, reveal, playground } = options;
  const revealed = useSignal(false);
  const result = useRef<HTMLDivElement>(null);
  const covered = reveal !== undefined && !revealed.value;
  const edited = experiment.ir.value !== original.ir || experiment.passes.value !== original.passes;
  const showsProof = experiment.showsProof.value;
  const link = playground && fragment.value && playground + fragment.value;
  const answer = showsProof ? ProofState.of(experiment).answer : experiment.text;
  const isAsleep = recorded.isAsleep.value;
  const [card, isStacked] = useStacking(experiment, original, experiment.view.value ?? recorded.view.value);
  const offersProof = experiment.hasPair.value && original.view !== "proof";
  // Each of these buttons is about to go, and the keyboard should not lose its place.
  const keepPlace = () => result.current?.focus({ preventScroll: true });
  const uncover = () => {
    revealed.value = true;
    keepPlace();
  };
  const explore = () => {
    recorded.wake();
    keepPlace();
  };
  return (
    <div
      class="embed"
      ref={card}
      data-stacked={isStacked}
      data-theme={theme}
      data-readonly={readonly}
      aria-busy={experiment.busy.value && !isAsleep}
    >
      <div class="bar pipeline">
        <span class="title">Passes</span>
        <Editor create={pipelineEditor} experiment={experiment} readonly={readonly} />
        {playground && (
          <a href={link} target="_blank" rel="noopener">
            Open in optplay <span aria-hidden="true">↗</span>
          </a>
        )}
      </div>
      {experiment.source.isShown.value && <Source {...{ experiment, covered, link }} onPress={() => recorded.wake()} />}
      <div class="halves" data-drawn={resultViewFor(original.view ?? "")?.isDrawn}>
        <div class="side">
          <div class="bar">
            <span class="title">{showsProof ? "Pair" : "Before"}</span>
            {edited && !readonly && (
              <button type="button" onClick={reset}>
                Reset
              </button>
            )}
          </div>
          <Editor create={irEditor} experiment={experiment} readonly={readonly} />
        </div>
        <div class="side" ref={result} tabIndex={-1} {...staleness(isAsleep ? undefined : answer.wait.value)}>
          <div class="bar">
            <span class="title">
              {showsProof ? "Verdict" : "After"}
              {isAsleep && original.step?.name && ` ${labelOf(original.step)}`}
            </span>
            {!covered && isAsleep && (
              <button type="button" title="Run it here, for its remarks and its steps" onClick={explore}>
                Explore
              </button>
            )}
            {!covered && !showsProof && <Controls experiment={experiment} />}
            {!covered && <ViewButton experiment={experiment} view={original.view ?? ""} />}
            {!covered && offersProof && <ViewButton experiment={experiment} view="proof" />}
          </div>
          {covered ? (
            <div class="cover">
              <button type="button" onClick={uncover}>
                {reveal || "Reveal the answer"}
              </button>
            </div>
          ) : (
            <Result experiment={experiment} recorded={recorded} />
          )}
        </div>
      </div>
      <Notes experiment={experiment} covered={covered} />
      <p class="credit">By optplay, an {whatThisIs}</p>
    </div>
  );
}

function labelOf({ name = "", unit }: StepName): string {
  return (name.replace(/<.*/, "") || "the passes") + (unit ? ` on ${unit}` : "");
}

/** More steps than this are for the playground's tree. */
const mostSteps = 200;

function Controls({ experiment: { result, selected, mode, tab } }: { experiment: Experiment }) {
  const steps = result.value?.steps ?? [];
  const isPass = (i: number) => (steps[i + 1]?.depth ?? 0) <= (steps[i]?.depth ?? 0);
  const stops = steps
    .map((step, index) => ({ ...step, index }))
    .filter(({ changed, index }) => index > 0 && (index === selected.value || (changed && isPass(index))));
  const select = (index: string) => {
    selected.value = Number(index);
  };
  const showsDiff = mode.value === "diff" && !resultViewFor(tab.value);
  const toggleDiff = () => {
    mode.value = showsDiff ? "unit" : "diff";
    tab.value = "";
  };
  return (
    <>
      {(selected.value > 0 || (stops.length > 1 && stops.length <= mostSteps)) && (
        <select aria-label="Step" value={selected.value} onChange={(event) => select(event.currentTarget.value)}>
          <option value={0}>all passes</option>
          {stops.map(({ name, unit, index }) => (
            <option key={index} value={index}>
              {labelOf({ name, unit })}
            </option>
          ))}
        </select>
      )}
      <button type="button" aria-pressed={showsDiff} onClick={toggleDiff}>
        Diff
      </button>
    </>
  );
}

/** Changes between the IR and another view: the one that the author chose, or the proof of a pair. */
function ViewButton({ experiment, view }: { experiment: Experiment; view: string }) {
  const label = resultViewFor(view)?.label;
  const isShown = label !== undefined && resultViewFor(experiment.tab.value)?.label === label;
  const toggle = () => {
    experiment.tab.value = isShown ? "" : view;
  };
  if (!label) return null;
  return (
    <button type="button" aria-pressed={isShown} onClick={toggle}>
      {label}
    </button>
  );
}
