// What presenting mode adds to the page: its button, its bar and keys, and the curtain over the result.
// style/presenting.css does the rest.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { listingEditor } from "../editor/output";
import { Editor } from "../ui/parts";
import { staleness, Waiting } from "../ui/waiting";
import { keepFitted } from "./fitting";
import type { Presenting } from "./presenting";
import { prose } from "./prose";
import { spotlit } from "./spotlight";

export function Presenter({ presenting }: { presenting: Presenting }) {
  return presenting.isOn.value ? <Bar presenting={presenting} /> : null;
}

function Bar({ presenting }: { presenting: Presenting }) {
  const bar = useRef<HTMLElement>(null);
  const [at, count, isHidden] = [presenting.at.value, presenting.count.value, presenting.isHidden.value];
  useLayoutEffect(() => {
    const listening = new AbortController();
    listen(presenting, listening.signal);
    keepFitted(listening.signal);
    bar.current?.focus();
    return () => {
      listening.abort();
      requestAnimationFrame(() => document.querySelector<HTMLElement>(".present")?.focus());
    };
  }, []);
  const toggleText = () => {
    presenting.showsText.value = !presenting.showsText.value;
  };
  return (
    <section
      class="presenter"
      aria-label="Presenting"
      data-hidden={presenting.isCovered.value}
      data-graph={presenting.showsGraph.value}
      data-lesson={presenting.isOfLesson.value}
      tabIndex={-1}
      ref={bar}
    >
      <div class="slide" aria-live="polite">
        <span>{`${at + 1} of ${count}`}</span>
        <h1>{presenting.title.value}</h1>
      </div>
      <div class="controls">
        {presenting.isOfLesson.value && (
          <label>
            <input type="checkbox" checked={presenting.showsText.value} onChange={toggleText} />
            Text
          </label>
        )}
        <label>
          <input type="checkbox" checked={presenting.hidesResults.value} onChange={() => presenting.toggleHiding()} />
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
    if (back.includes(event.key) || (event.key === " " && event.shiftKey && forward.includes(" ")))
      presenting.click(-1);
    else if (forward.includes(event.key)) presenting.click(1);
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

/** The prose that goes with a slide's live panes. */
export function SlideText({ presenting }: { presenting: Presenting }) {
  const nodes = presenting.text.value;
  if (nodes.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section key={nodes[0]} class="slide-text slide-prose" aria-label="Text" tabIndex={0}>
      <div>{prose(nodes)}</div>
    </section>
  );
}

/** It takes the place of the output pane while the result is hidden, or if that is only prose. */
export function Curtain({ presenting }: { presenting: Presenting }) {
  const [isHidden, slide, call] = [presenting.isHidden.value, presenting.slide.value, presenting.call.value];
  if (!presenting.isCovered.value) return null;
  if (!slide) return <Before presenting={presenting} />;
  const isGuess = isHidden && !presenting.isAsking.value;
  return (
    <section
      key={`${presenting.at.value} ${isHidden}`}
      class="pane curtain closed slide-prose"
      aria-label={isHidden ? "Hidden result" : "Answer"}
      data-alone={!isGuess && slide.beside === undefined}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
    >
      <div>
        {isGuess ? <Guess call={call} /> : prose(slide.question?.prose ?? [])}
        {!isHidden && <div class="answer">{prose(slide.answer)}</div>}
      </div>
    </section>
  );
}

function Guess({ call }: { call: string | undefined }) {
  if (!call) return <p>What will happen?</p>;
  return (
    <p>
      What will <code>{call}</code> do?
    </p>
  );
}

function Before({ presenting }: { presenting: Presenting }) {
  const listing = useComputed(() => presenting.before.shown.value?.reply);
  const view = useMemo(() => listingEditor("Before the step", listing, spotlit("given")), [listing]);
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
