// Small components that several panes use.

import type { EditorView } from "@codemirror/view";
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { bringNoticeIntoView } from "./phone";

/** Places a CodeMirror editor. */
export function Editor({ view }: { view: EditorView }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);
  return <div class="editor" ref={host} />;
}

interface NoticeProps {
  kind: "error" | "warning" | "info";
  children: ComponentChildren;
}

export function Notice({ kind, children }: NoticeProps) {
  const notice = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => bringNoticeIntoView(notice.current), []);
  return (
    <div ref={notice} class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}

/** A notice that shows while its cause is set. Dismissing it clears that. */
export function DismissibleNotice<T>({ kind, cause, children }: NoticeProps & { cause: Signal<T | undefined> }) {
  const dismiss = () => {
    cause.value = undefined;
  };
  if (!cause.value) return null;
  return (
    <Notice kind={kind}>
      <p>{children}</p>
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </Notice>
  );
}

interface CopyProps {
  label: string;
  text(): string | Promise<string>;
  disabled?: boolean;
}

export function CopyButton({ label, text, disabled }: CopyProps) {
  const feedback = useSignal("");
  const copy = async () => {
    try {
      const wanted = text();
      const copied = typeof wanted === "string" ? wanted : await wanted;
      if (copied) await navigator.clipboard.writeText(copied);
      feedback.value = copied ? "Copied" : "Not ready";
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
