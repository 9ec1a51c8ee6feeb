// What presenting mode adds to the page: its button, its bar and keys, and the curtain over the result.
// style/presenting.css does the rest.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { listingEditor } from "../editor/output";
import { Editor } from "../ui/parts";
import { staleness, Waiting } from "../ui/waiting";
import type { Presenting } from "./presenting";
import { prose } from "./prose";

export function PresentButton({ presenting }: { presenting: Presenting }) {
  return (
    <button
      type="button"
      class="quiet present"
      title="Large type, one step at a time"
      onClick={() => presenting.start()}
    >
      Present
    </button>
  );
}

export function Presenter({ presenting }: { presenting: Presenting }) {
  return presenting.isOn.value ? <Bar presenting={presenting} /> : null;
}

function Bar({ presenting }: { presenting: Presenting }) {
  const bar = useRef<HTMLElement>(null);
  const [at, count, isHidden] = [presenting.at.value, presenting.count.value, presenting.isHidden.value];
  const question = presenting.question.value;
  useLayoutEffect(() => {
    const listening = new AbortController();
    listen(presenting, listening.signal);
    bar.current?.focus();
    return () => {
      listening.abort();
      requestAnimationFrame(() => document.querySelector<HTMLElement>(".present")?.focus());
    };
  }, []);
  const toggleHiding = () => {
    presenting.hidesResults.value = !presenting.hidesResults.value;
  };
  return (
    <section
      class="presenter"
      aria-label="Presenting"
      data-hidden={isHidden}
      data-lesson={presenting.isOfLesson.value}
      tabIndex={-1}
      ref={bar}
    >
      <div class="slide" aria-live="polite">
        <span>{`${at + 1} of ${count}`}</span>
        <h1>{question ? "Try it" : presenting.title.value}</h1>
      </div>
      <div class="controls">
        <label>
          <input type="checkbox" checked={presenting.hidesResults.value} onChange={toggleHiding} />
          Hide results
        </label>
        <button type="button" title="Page Up or Left" onClick={() => presenting.back()}>
          Back
        </button>
        <button
          type="button"
          class="primary"
          title="Page Down, Right or Space"
          aria-disabled={!isHidden && at + 1 >= count}
          onClick={() => presenting.forward()}
        >
          {isHidden ? "Show result" : "Next"}
        </button>
        <button type="button" title="Escape" onClick={() => presenting.stop()}>
          Leave
        </button>
      </div>
    </section>
  );
}

function listen(presenting: Presenting, signal: AbortSignal) {
  const moves = (event: KeyboardEvent, forward: string[], back: string[]) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (back.includes(event.key) || (event.key === " " && event.shiftKey && forward.includes(" "))) presenting.back();
    else if (forward.includes(event.key)) presenting.forward();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  // A clicker's keys work wherever the focus is. The others are first offered to what has it.
  addEventListener("keydown", (event) => moves(event, ["PageDown"], ["PageUp"]), { capture: true, signal });
  const onKeyDown = (event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.defaultPrevented) return;
    if (event.key === "Escape" && !document.querySelector(":popover-open")) presenting.stop();
    const takesText = target.closest(".cm-editor, select, textarea, input:not([type=checkbox])");
    if (takesText || (event.key === " " && target.closest("button, input, summary"))) return;
    moves(event, ["ArrowRight", "ArrowDown", " "], ["ArrowLeft", "ArrowUp"]);
  };
  addEventListener("keydown", onKeyDown, { signal });
}

/** It takes the place of the output pane while the result is hidden. */
export function Curtain({ presenting }: { presenting: Presenting }) {
  if (!presenting.isHidden.value) return null;
  const [question, call] = [presenting.question.value, presenting.call.value];
  if (!presenting.isOfLesson.value) return <Before presenting={presenting} />;
  return (
    <section class="pane curtain closed" aria-label="Hidden result">
      {question ? (
        prose(question)
      ) : (
        <p>
          What will{" "}
          {call ? (
            <>
              <code>{call}</code> do
            </>
          ) : (
            "happen"
          )}
          ?
        </p>
      )}
    </section>
  );
}

function Before({ presenting }: { presenting: Presenting }) {
  const listing = useComputed(() => presenting.before.shown.value?.reply);
  const view = useMemo(() => listingEditor("Before the step", listing), [listing]);
  const wait = presenting.before.wait.value;
  return (
    <section class="pane curtain" aria-label="Hidden result" {...staleness(wait)}>
      <div class="pane-head">
        <h2>Before</h2>
        <p class="subject">What will {presenting.title.value.replace(/^The/, "the")} do?</p>
      </div>
      <Waiting wait={wait} />
      <Editor view={view} />
    </section>
  );
}
