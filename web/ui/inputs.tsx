// The pipeline box and the IR pane, each with the fault in its text spelled out below it.

import type { EditorView } from "@codemirror/view";
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, RenderableProps } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { explainedInput } from "../editor/explained";
import { passHints } from "../editor/hints";
import { irEditor, onWholePaste, pipelineEditor, reveal } from "../editor/input";
import type { Experiment, FaultIn } from "../experiment";
import { spotlit } from "../lessons/spotlight";
import { choosePreset, leaveSourceIfUnrelated } from "../source/choices";
import { AttachmentNotice, CompileButton } from "../source/notices";
import { type InputProps, LanguagePicker } from "../source/pane";
import { Editor, Notice } from "./parts";
import { RepairNotice } from "./repairs";

interface PipelineProps {
  experiment: Experiment;
  /** The name of the box, which never changes. */
  label?: string;
  title?: string;
  /** More buttons. */
  children?: ComponentChildren;
  onPasteCapture?(event: ClipboardEvent): void;
}

export function PipelineBar({
  experiment,
  label = "Pipeline",
  title = label,
  children,
  onPasteCapture,
}: PipelineProps) {
  const view = useMemo(() => pipelineEditor(experiment, passHints(experiment), label), [experiment, label]);
  const fault = experiment.pipelineFault.value;
  const { expanded, expansionLoses } = experiment.result.value ?? {};
  const lastExpansion = useSignal<{ text: string; loses?: string } | undefined>(undefined);
  const loses = lastExpansion.value?.text === experiment.passes.value && lastExpansion.value.loses;
  const expand = () => {
    if (!expanded || experiment.busy.value) return; // The result is of an older text.
    lastExpansion.value = { text: expanded, loses: expansionLoses };
    experiment.passes.value = expanded;
    view.focus();
  };
  const dismiss = () => {
    lastExpansion.value = undefined;
  };
  const bar = useRef<HTMLDivElement>(null);
  // The list of completions opens below the fault, which floats where the list would.
  useLayoutEffect(() => {
    const notice = fault && bar.current?.querySelector<HTMLElement>(".notice.error");
    bar.current?.style.setProperty("--fault-room", notice ? `calc(${notice.offsetHeight}px + 1.5rem)` : "0px");
  }, [fault]);
  return (
    <div ref={bar} class="pipeline" data-faulty={Boolean(fault)} onPasteCapture={onPasteCapture}>
      <h2>{title}</h2>
      <Editor view={view} />
      <div class="segments">
        {children}
        {expanded && (
          <button
            type="button"
            title="Spell the preset out, to edit it"
            disabled={experiment.stale.value}
            onClick={expand}
          >
            Expand
          </button>
        )}
        {["O1", "O2", "O3"].map((level) => (
          <Preset key={level} level={level} experiment={experiment} />
        ))}
      </div>
      {loses && (
        <Notice kind="info">
          <p>{loses}</p>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </Notice>
      )}
      {fault && <FaultNotice fault={fault} place={`Column ${fault.from + 1}`} view={view} text={experiment.passes} />}
    </div>
  );
}

function Preset({ level, experiment }: { level: string; experiment: Experiment }) {
  const preset = `default<${level}>`;
  const choose = () => choosePreset(experiment, level);
  return (
    <button type="button" title={preset} aria-pressed={experiment.passes.value === preset} onClick={choose}>
      {level}
    </button>
  );
}

export function IRPane({ experiment, address, compiling, children }: RenderableProps<InputProps>) {
  const pasted = () => {
    leaveSourceIfUnrelated(experiment);
    experiment.takeAsPasted();
  };
  const view = useMemo(
    () => irEditor(experiment, [onWholePaste(pasted), explainedInput(experiment), spotlit("given")]),
    [experiment],
  );
  const fault = experiment.irFault.value;
  return (
    <div class="pane ir">
      <div class="pane-head">
        <h2>{experiment.source.isShown.value ? "IR" : "Input"}</h2>
        {!experiment.source.isShown.value && <LanguagePicker experiment={experiment} address={address} />}
        {children}
      </div>
      <Editor view={view} />
      <AttachmentNotice experiment={experiment} compiling={compiling} />
      <RepairNotice experiment={experiment} />
      {fault && (
        <FaultNotice fault={fault} place={`Line ${fault.line}`} view={view} text={experiment.ir}>
          {fault.language && <CompileButton experiment={experiment} address={address} language={fault.language} />}
        </FaultNotice>
      )}
    </div>
  );
}

interface FaultProps {
  fault: FaultIn;
  place: string;
  view: EditorView;
  text: Signal<string>;
}

export function FaultNotice({ fault, place, view, text, children }: RenderableProps<FaultProps>) {
  const { message, note, suggestion } = fault;
  const accept = () => {
    text.value = suggestion ?? text.value;
    view.focus();
  };
  return (
    <Notice kind="error">
      <button type="button" class="link" onClick={() => reveal(view, fault)}>
        {place}
      </button>
      <p>
        {message}
        {note && <small>{note}</small>}
      </p>
      {children}
      {suggestion && (
        <button type="button" class="suggestion" disabled={fault.source !== text.value} onClick={accept}>
          Use <code>{suggestion}</code>
        </button>
      )}
    </Notice>
  );
}
