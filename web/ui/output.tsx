// The output pane: the selected step's IR or diff, and what its passes had to say.

import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Mode, Step } from "../engine/protocol";
import type { Experiment } from "../experiment";
import type { Remarks as RemarkList } from "../explaining";
import { followingOf } from "../following";
import { LineHistoryPanel } from "../source/history";
import { CheckDetails } from "./checks";
import { differencesAt } from "./differences";
import { HistoryPanel } from "./history";
import { Notice } from "./parts";
import { type Tab, tabs } from "./tabs";
import { useLayout, ViewText } from "./text";
import { staleness, Waiting } from "./waiting";

export function OutputPane({ experiment }: { experiment: Experiment }) {
  const view = experiment.view.value;
  const step = experiment.result.value?.steps[experiment.selected.value];
  const tab = tabs.find(({ name }) => name === experiment.tab.value.split("/")[0]);
  const layout = useLayout(experiment, experiment.view, experiment.text);
  const wait = (tab?.source(experiment) ?? layout).wait.value;
  // A tab may be current before the remarks are.
  const hasRemarks = !tab || (tab.hasRemarks && (wait || !experiment.text.wait.value));
  const about = step && !tab?.isOfInput ? subject(step) : undefined;
  return (
    <section class="pane output" aria-label="Output" {...staleness(wait)}>
      <div class="pane-head">
        <h2>Output</h2>
        <p class="subject" title={about}>
          {about}
        </p>
        <Modes experiment={experiment} step={step} tab={tab} />
      </div>
      {tab ? (
        <tab.Body experiment={experiment} />
      ) : (
        <StepText experiment={experiment} step={step}>
          <Waiting wait={wait} />
          <ViewText experiment={experiment} layout={layout} label="Result" />
        </StepText>
      )}
      {view && hasRemarks && (
        <Remarks {...experiment.explaining.remarks.value} printed={view.printed} unit={step?.unit} />
      )}
      <HistoryPanel experiment={experiment} />
      <LineHistoryPanel experiment={experiment} />
      <Invitation experiment={experiment} isApt={!tab} />
    </section>
  );
}

interface StepProps {
  experiment: Experiment;
  step: Step | undefined;
  children: ComponentChildren;
}

function StepText({ experiment, step, children }: StepProps) {
  const [view, result] = [experiment.view.value, experiment.result.value];
  const [selected, failure] = [experiment.selected.value, experiment.text.failure.value];
  const differences = useMemo(() => (result ? differencesAt(result, selected) : []), [result, selected]);
  return (
    <>
      <CheckDetails experiment={experiment} />
      {step?.skipped && <p class="aside">Skipped: {step.skipped}.</p>}
      {view?.mode === "diff" && !view.text && !step?.skipped && <p class="aside">{whyNoDiff(step, view.only)}</p>}
      {view?.mode === "diff" && view.text && view.only && <p class="aside">Only {view.only} is shown.</p>}
      {differences.map((sentences) => (
        <p key={sentences} class="aside differences">
          {sentences}
        </p>
      ))}
      {failure && (
        <Notice kind="error">
          <p>{failure}</p>
        </Notice>
      )}
      {children}
    </>
  );
}

function whyNoDiff(step: Step | undefined, only: string | undefined): string {
  if (!step?.changed) return "This step changed nothing.";
  return only ? `This step changed nothing in ${only}.` : "The text is the same before and after.";
}

/** It gives its room back once it has been taken up. */
function Invitation({ experiment, isApt }: { experiment: Experiment; isApt: boolean }) {
  const isTaken = useRef(false);
  if (followingOf(experiment).history.value) isTaken.current = true;
  if (isTaken.current || !isApt) return null;
  return (
    <p class="invitation">
      Click {experiment.source.isCurrent.value && "a line of source or "}an instruction for its history
      <span>, or hover a word for a hint</span>.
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
  const left = useMemo(() => new Map<string, string>(), [experiment.openings.value]);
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
  const offered = tabs.filter((each) => each === tab || (each.applies?.(experiment) ?? true));
  return (
    <div class="segments">
      {hasUnit && button("Function", "unit", mode.value === "unit")}
      {hasUnit ? button("Module", "module", mode.value === "module") : button("Module", "unit", mode.value !== "diff")}
      {button("Diff", "diff", mode.value === "diff")}
      {offered.map((each) => (
        <button key={each.name} type="button" aria-pressed={each === tab} onClick={() => open(each.name)}>
          {each.label}
        </button>
      ))}
    </div>
  );
}

function Remarks({
  remarks,
  moreRemarks,
  note,
  wait,
  printed,
  unit,
}: RemarkList & { printed?: string; unit?: string }) {
  const isPlain = (name: string, text: string) =>
    unit === name || unit?.endsWith(` in ${name}`) || text.split(/[\s,:]/).includes(name);
  if (!remarks && !printed && !note) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="remarks" aria-label="Remarks" tabIndex={0}>
      {printed && <pre>{printed}</pre>}
      {remarks && (
        <ul {...staleness(wait)}>
          {remarks.map(({ pass, text, missed, function: name }, i) => (
            <li key={i} class={missed ? "missed" : "done"}>
              <span class="sign" aria-hidden="true">
                {missed ? "!" : "✓"}
              </span>
              <p>
                <span class="pass">{pass}</span> {name && !isPlain(name, text) && <span class="where">{name}: </span>}
                {missed && <em>missed: </em>}
                {text}
              </p>
            </li>
          ))}
        </ul>
      )}
      {moreRemarks && <p>{moreRemarks.toLocaleString("en")} more. Select a step further in to see them.</p>}
      {note && <p>{note}</p>}
    </section>
  );
}
