// The output pane: the selected step's IR or diff, and what its passes had to say.

import { useMemo } from "preact/hooks";
import type { Mode, Step, View } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { download } from "../files";
import { followingOf } from "../following";
import { CheckDetails } from "./checks";
import { HistoryPanel } from "./history";
import { CopyButton } from "./parts";
import { type Tab, tabs } from "./tabs";
import { copyable, ViewText } from "./text";

export function OutputPane({ experiment }: { experiment: Experiment }) {
  const view = experiment.view.value;
  const step = experiment.result.value?.steps[experiment.selected.value];
  const isDiff = view?.mode === "diff";
  const tab = tabs.find(({ name }) => name === experiment.tab.value.split("/")[0]);
  const head = (
    <>
      <h2>Output</h2>
      <p class="subject">{step && subject(step)}</p>
      <Modes experiment={experiment} step={step} tab={tab} />
    </>
  );
  if (tab) {
    return (
      <section class="pane output" aria-label="Output" data-stale={experiment.stale.value}>
        <div class="pane-head">{head}</div>
        <tab.Body experiment={experiment} />
        {tab.hasRemarks && view && <Remarks view={view} />}
        <HistoryPanel key="history" experiment={experiment} />
      </section>
    );
  }
  return (
    <section class="pane output" aria-label="Output" data-stale={experiment.stale.value}>
      <div class="pane-head">
        {head}
        <CopyButton label="Copy" text={() => (view ? copyable(view) : "")} disabled={!view?.text} />
        <button
          type="button"
          class="quiet icon"
          aria-label="Download"
          title="Download"
          disabled={!view?.text}
          onClick={() => view && download(isDiff ? "output.diff" : "output.ll", copyable(view))}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10" />
          </svg>
        </button>
      </div>
      <CheckDetails experiment={experiment} />
      {step?.skipped && <p class="aside">Skipped: {step.skipped}.</p>}
      {isDiff && !view.text && !step?.skipped && (
        <p class="aside">{step?.changed ? "The text is the same before and after." : "This step changed nothing."}</p>
      )}
      <ViewText experiment={experiment} view={experiment.view} label="Result" />
      {view && <Remarks view={view} />}
      <HistoryPanel key="history" experiment={experiment} />
      {!followingOf(experiment).history.value && <Invitation />}
    </section>
  );
}

function Invitation() {
  return (
    <p class="invitation">
      Click an instruction for its history<span> (Ctrl+Enter). Hover for hints (Ctrl+I)</span>.
    </p>
  );
}

function subject({ name, unit, depth }: Step): string {
  if (depth === 0) return "";
  return `after ${name || "the passes"}${unit ? ` on ${unit}` : ""}`;
}

function Modes({ experiment, step, tab }: { experiment: Experiment; step: Step | undefined; tab: Tab | undefined }) {
  const { mode } = experiment;
  // A tab opens as it was left.
  const left = useMemo(() => new Map<string, string>(), []);
  if (tab) left.set(tab.name, experiment.tab.value);
  const open = (name: string) => {
    experiment.tab.value = left.get(name) ?? name;
  };
  const button = (label: string, value: Mode, pressed: boolean) => {
    const choose = () => {
      mode.value = value;
      open("");
    };
    return (
      <button type="button" aria-pressed={pressed && !tab} onClick={choose}>
        {label}
      </button>
    );
  };
  // A step that ran on the module has no smaller unit to show.
  const hasUnit = Boolean(step?.unit);
  return (
    <div class="segments">
      {hasUnit && button("Function", "unit", mode.value === "unit")}
      {hasUnit ? button("Module", "module", mode.value === "module") : button("Module", "unit", mode.value !== "diff")}
      {button("Diff", "diff", mode.value === "diff")}
      {tabs.map((each) => (
        <button key={each.name} type="button" aria-pressed={each === tab} onClick={() => open(each.name)}>
          {each.label}
        </button>
      ))}
    </div>
  );
}

function Remarks({ view: { remarks, moreRemarks, printed } }: { view: View }) {
  if (!remarks && !printed) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="remarks" aria-label="Remarks" tabIndex={0}>
      {printed && <pre>{printed}</pre>}
      {remarks && (
        <ul>
          {remarks.map(({ pass, text, missed }, i) => (
            <li key={i} class={missed ? "missed" : "done"}>
              <span class="verdict">{missed ? "missed" : "done"}</span>
              <span class="pass">{pass}</span>
              <span>{text}</span>
            </li>
          ))}
        </ul>
      )}
      {moreRemarks && <p>{moreRemarks.toLocaleString("en")} more. Select a step further in to see them.</p>}
    </section>
  );
}
