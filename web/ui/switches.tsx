// What the user can switch in a run: the options of the Passes pane, and any one step.

import { useSignal } from "@preact/signals";
import { useEffect, useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Experiment } from "../experiment";
import { Notice } from "./parts";

/** Each is a boolean field of the setup. */
const options = [
  {
    field: "showAnalyses",
    label: "Show analyses",
    help: "What each pass computes, reuses, keeps and drops.",
    flag: "-debug-pass-manager",
  },
  {
    field: "checkAnalyses",
    label: "Check what passes preserve",
    help: "Stops at a pass that claims to keep an analysis or a loop’s form, and does not.",
    flag: "-verify-analysis-invalidation",
  },
  {
    field: "checkEach",
    label: "Run before and after each pass",
    help: "Proves what a pass changed, or else tries it on many inputs, and stops if an outcome differs.",
    flag: "-check-each",
  },
] as const;

export function OptionsButton({ experiment }: { experiment: Experiment }) {
  const id = useId();
  const open = useSignal(false);
  const box = useRef<HTMLDivElement>(null);
  const setup = experiment.setup.value;
  const count = options.filter(({ field }) => setup[field]).length;

  useEffect(() => {
    const listening = new AbortController();
    const closeIfOutside = (event: Event) => {
      if (!box.current?.contains(event.target as Node)) open.value = false;
    };
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !open.value) return;
      open.value = false;
      box.current?.querySelector("button")?.focus();
    };
    addEventListener("pointerdown", closeIfOutside, listening);
    addEventListener("focusin", closeIfOutside, listening);
    addEventListener("keydown", closeOnEscape, listening);
    return () => listening.abort();
  }, []);

  const toggle = () => {
    open.value = !open.value;
  };
  return (
    <div class="options" ref={box}>
      <button type="button" class="quiet" aria-expanded={open.value} aria-controls={id} onClick={toggle}>
        Options{count > 0 && ` (${count} on)`}
      </button>
      <div id={id} class="popover" hidden={!open.value}>
        {options.map(({ field, label, help, flag }) => (
          <label key={field}>
            <input
              type="checkbox"
              checked={Boolean(setup[field])}
              onChange={() => experiment.configure({ [field]: !setup[field] || undefined })}
            />
            <span>
              {label}
              <small>{help}</small>
              <code>{flag}</code>
            </span>
          </label>
        ))}
      </div>
    </div>
  );
}

/** Switches a step of the pipeline off, on every function and loop, or on again. */
export function toggleStep(experiment: Experiment, key: string) {
  const keys = new Set(experiment.setup.value.off?.split(" "));
  if (!keys.delete(key)) keys.add(key);
  experiment.configure({ off: [...keys].join(" ") || undefined });
}

/** Says which steps are off, and what they were worth. */
export function SwitchedNotice({ experiment }: { experiment: Experiment }) {
  const result = experiment.result.value;
  const allOn = useMemo(
    () =>
      experiment.answer("allOn", {
        question: () => experiment.result.value?.switched && {},
        isReady: () => !experiment.busy.value,
        doing: () => "Running all the passes",
      }),
    [experiment],
  );
  useLayoutEffect(() => allOn.start(), [allOn]);
  if (!result?.switched) return null;
  const { keys } = result.switched;
  const instructionsAllOn = allOn.ownWait.value ? -1 : (allOn.shown.value?.reply ?? -1);
  const more = result.instructionsAfter - instructionsAllOn;
  const difference = more === 0 ? "as many as" : `${Math.abs(more)} ${more > 0 ? "more" : "fewer"} than`;
  const isCompared = instructionsAllOn >= 0 && !result.failure;
  return (
    <Notice kind="info">
      <p>
        Switched off: {keys.map((key) => key.replace(/#1$/, "").replace("#", " #")).join(", ")}.{" "}
        {isCompared && `That leaves ${result.instructionsAfter} instructions, ${difference} with all on.`}
        {result.expansionLoses && <small>The opt command has the preset spelled out. {result.expansionLoses}</small>}
      </p>
      <button type="button" onClick={() => experiment.configure({ off: undefined })}>
        Switch all on
      </button>
    </Notice>
  );
}
