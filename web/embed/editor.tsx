// Places one of the page's editors in a shadow root.

import { Compartment, EditorState, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Experiment } from "../experiment";

interface EditorProps {
  create(experiment: Experiment): EditorView;
  experiment: Experiment;
  readonly?: boolean;
  hidden?: boolean;
  onPointerDown?(): void;
}

/** Its lines wrap, since a reader would not look for the end of an instruction behind a scroll bar. */
export function Editor({ create, experiment, readonly, ...attributes }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const lock = useMemo(() => new Compartment(), []);
  const view = useMemo(() => create(experiment), [create, experiment]);
  useLayoutEffect(() => {
    host.current?.append(view.dom);
    view.setRoot(view.dom.getRootNode() as ShadowRoot);
    view.dispatch({ effects: StateEffect.appendConfig.of([lock.of([]), EditorView.lineWrapping]) });
    return () => view.destroy();
  }, [view]);
  useLayoutEffect(() => {
    view.dispatch({ effects: lock.reconfigure(readonly ? EditorState.readOnly.of(true) : []) });
  }, [view, readonly]);
  return <div class="editor" ref={host} {...attributes} />;
}
