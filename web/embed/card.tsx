// What an embed looks like.

import { Compartment, EditorState, StateEffect } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { whatThisIs } from "../credit";
import { irEditor, pipelineEditor } from "../editor/input";
import { outputEditor } from "../editor/output";
import type { Linked } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { ProofState } from "../proof/state";
import { ProofView } from "../proof/view";
import { staleness, Waiting } from "../ui/waiting";
import { Notes } from "./notes";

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
  /** The author's example, which `reset` brings back. */
  original: Linked;
  reset(): void;
  /** The fragment of a link to what is shown. */
  fragment: ReadonlySignal<string | undefined>;
  options: Options;
}

export function Card({ experiment, original, reset, fragment, options }: CardProps) {
  const { readonly, theme, reveal, playground } = options;
  const revealed = useSignal(false);
  const result = useRef<HTMLDivElement>(null);
  const covered = reveal !== undefined && !revealed.value;
  const edited = experiment.ir.value !== original.ir || experiment.passes.value !== original.passes;
  const showsProof = experiment.showsProof.value;
  const source = showsProof ? ProofState.of(experiment).answer : experiment.text;
  const uncover = () => {
    revealed.value = true;
    // The button is about to go, and the keyboard should not lose its place.
    result.current?.focus({ preventScroll: true });
  };
  return (
    <div class="embed" data-theme={theme} data-readonly={readonly} aria-busy={experiment.busy.value}>
      <div class="bar pipeline">
        <span class="title">Passes</span>
        <Editor create={pipelineEditor} experiment={experiment} readonly={readonly} />
        {playground && (
          <a href={fragment.value && playground + fragment.value} target="_blank" rel="noopener">
            Open in optplay <span aria-hidden="true">↗</span>
          </a>
        )}
      </div>
      <div class="sides">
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
        <div class="side" ref={result} tabIndex={-1} {...staleness(source.wait.value)}>
          <div class="bar">
            <span class="title">{showsProof ? "Verdict" : "After"}</span>
            {!covered && !showsProof && <Controls experiment={experiment} />}
            {!covered && <ProofButton experiment={experiment} />}
          </div>
          {covered ? (
            <div class="cover">
              <button type="button" onClick={uncover}>
                {reveal || "Reveal the answer"}
              </button>
            </div>
          ) : (
            <Answer experiment={experiment} />
          )}
        </div>
      </div>
      <Notes experiment={experiment} covered={covered} />
      <p class="credit">By optplay, an {whatThisIs}</p>
    </div>
  );
}

function Answer({ experiment }: { experiment: Experiment }) {
  if (experiment.showsProof.value) return <ProofView experiment={experiment} controlsRun />;
  const [view, wait] = [experiment.view.value, experiment.text.wait.value];
  return (
    <>
      <Waiting wait={wait} controlsRun />
      {!view && <p class="cover">{!wait?.isBusy && "No result"}</p>}
      {view?.mode === "diff" && !view.text && <p class="cover">Nothing changed.</p>}
      <Editor create={outputEditor} experiment={experiment} hidden={!view?.text} />
    </>
  );
}

/** More steps than this are for the playground's tree. */
const mostSteps = 200;

function Controls({ experiment: { result, selected, mode } }: { experiment: Experiment }) {
  const steps = result.value?.steps ?? [];
  const isPass = (i: number) => (steps[i + 1]?.depth ?? 0) <= (steps[i]?.depth ?? 0);
  const stops = steps
    .map((step, index) => ({ ...step, index }))
    .filter(({ changed, index }) => index > 0 && (index === selected.value || (changed && isPass(index))));
  const select = (index: string) => {
    selected.value = Number(index);
  };
  const toggleDiff = () => {
    mode.value = mode.value === "diff" ? "unit" : "diff";
  };
  return (
    <>
      {(selected.value > 0 || (stops.length > 1 && stops.length <= mostSteps)) && (
        <select aria-label="Step" value={selected.value} onChange={(event) => select(event.currentTarget.value)}>
          <option value={0}>all passes</option>
          {stops.map(({ name, unit, index }) => (
            <option key={index} value={index}>
              {name.replace(/<.*/, "") || "the passes"} {unit && `on ${unit}`}
            </option>
          ))}
        </select>
      )}
      <button type="button" aria-pressed={mode.value === "diff"} onClick={toggleDiff}>
        Diff
      </button>
    </>
  );
}

function ProofButton({ experiment: { hasPair, showsProof, tab } }: { experiment: Experiment }) {
  const toggle = () => {
    tab.value = showsProof.value ? "" : "proof";
  };
  if (!hasPair.value && !showsProof.value) return null;
  return (
    <button type="button" aria-pressed={showsProof.value} onClick={toggle}>
      Proof
    </button>
  );
}

interface EditorProps {
  create(experiment: Experiment): EditorView;
  experiment: Experiment;
  readonly?: boolean;
  hidden?: boolean;
}

/** Places one of the page's editors in a shadow root. */
function Editor({ create, experiment, readonly, hidden }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const lock = useMemo(() => new Compartment(), []);
  const view = useMemo(() => create(experiment), [create, experiment]);
  useLayoutEffect(() => {
    host.current?.append(view.dom);
    view.setRoot(view.dom.getRootNode() as ShadowRoot);
    view.dispatch({ effects: StateEffect.appendConfig.of(lock.of([])) });
    return () => view.destroy();
  }, [view]);
  useLayoutEffect(() => {
    view.dispatch({ effects: lock.reconfigure(readonly ? EditorState.readOnly.of(true) : []) });
  }, [view, readonly]);
  return <div class="editor" ref={host} hidden={hidden} />;
}
