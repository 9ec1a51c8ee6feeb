// Small components that several panes use.

import type { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Places a CodeMirror editor. */
export function Editor({ view }: { view: EditorView }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);
  return <div class="editor" ref={host} />;
}

export function Notice({ kind, children }: { kind: "error" | "warning"; children: ComponentChildren }) {
  return (
    <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function CopyButton({ label, text, disabled }: { label: string; text(): string; disabled?: boolean }) {
  const feedback = useSignal("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      feedback.value = "Copied";
    } catch {
      feedback.value = "Not allowed";
    }
    setTimeout(() => {
      feedback.value = "";
    }, 1500);
  };
  return (
    <button type="button" class="copy" onClick={copy} disabled={disabled}>
      <span>{label}</span>
      <span aria-live="polite">{feedback}</span>
    </button>
  );
}
