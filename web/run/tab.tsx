// The Run tab of the output pane: one call, interpreted before and after the selected step.

import { useId } from "preact/hooks";
import type { Trial } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { Notice } from "../ui/parts";
import { Waiting } from "../ui/waiting";
import { Side } from "./side";
import { RunState } from "./state";

export function RunTab({ experiment }: { experiment: Experiment }) {
  const state = RunState.of(experiment);
  const [status, answer, trial] = [state.status.value, state.answer.value, state.trial.value];
  const fault = state.failure.value ?? answer?.fault;
  const step = experiment.result.value?.steps[experiment.selected.value];
  const subject = step?.depth ? step.name || "these passes" : "the pipeline";
  const isCurrent = status === "idle" && trial === answer;
  const source = experiment.source.isCurrent.value ? experiment.source.text.value : undefined;
  const canAct = isCurrent && !experiment.wait.value;
  return (
    <div class="run" data-status={status} data-faulty={Boolean(answer?.fault)}>
      <CallForm state={state} />
      {fault && status === "idle" && (
        <Notice kind="error">
          <p>{fault}</p>
          {answer?.fault && answer.samples && !answer.function && (
            <button type="button" class="link" onClick={() => state.makeUp()}>
              Make up a call
            </button>
          )}
        </Notice>
      )}
      {experiment.wait.value ? <Waiting wait={experiment.wait.value} /> : <Progress state={state} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="run-outcome" aria-label="Outcome" tabIndex={0}>
        {trial?.before && trial.after && status !== "cancelled" && (
          <>
            <div class="run-sides">
              <Side title={`Before ${subject}`} behaviour={trial.before} source={source} />
              <Side title={`After ${subject}`} behaviour={trial.after} earlier={trial.before} source={source} />
            </div>
            {trial.verdict && (
              <p class="run-verdict" data-suspect={trial.suspect} role="status">
                {trial.verdict}
              </p>
            )}
          </>
        )}
      </section>
      {state.isProfiled.value && (
        <Notice kind="info">
          <p>The IR now has branch weights and entry counts, and the passes use them.</p>
          <button type="button" class="link" onClick={() => state.undoProfile()}>
            Undo the profile
          </button>
        </Notice>
      )}
      {trial && <Actions state={state} trial={trial} canAct={canAct} />}
    </div>
  );
}

function Progress({ state }: { state: RunState }) {
  const status = state.status.value;
  const isRunning = status === "running";
  return (
    <div class="run-progress">
      <p role="status">{{ running: "Running…", cancelled: "Cancelled.", idle: "" }[status]}</p>
      {status !== "idle" && (
        <button type="button" onClick={() => (isRunning ? state.cancel() : state.call.ask())}>
          {isRunning ? "Cancel" : "Run again"}
        </button>
      )}
    </div>
  );
}

function CallForm({ state }: { state: RunState }) {
  const { call = "", samples = [], signature, function: name = "" } = state.answer.value ?? {};
  const help = useId();
  const submit = (event: Event) => {
    event.preventDefault();
    state.call.ask();
  };
  return (
    <form class="run-call" onSubmit={submit}>
      {samples.length > 1 && (
        <select
          aria-label="Function to call"
          value={name}
          onChange={({ currentTarget }) => state.type(samples[currentTarget.selectedIndex]?.call ?? "")}
        >
          {samples.map((sample) => (
            <option key={sample.function}>{sample.function}</option>
          ))}
        </select>
      )}
      <input
        aria-label="Call"
        aria-describedby={help}
        value={state.typed.value ?? call}
        placeholder={call || "A call, such as @f(1, 2)"}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        onInput={({ currentTarget }) => state.type(currentTarget.value)}
      />
      <p id={help}>
        <code>{signature}</code>
        {signature?.includes("ptr ") && name !== "@main" && (
          <span>
            A pointer takes <code>[i32 1, 2]</code>, <code>"text"</code>, <code>@global</code> or <code>null</code>.
          </span>
        )}
      </p>
    </form>
  );
}

function Actions({ state, trial, canAct }: { state: RunState; trial: Trial; canAct: boolean }) {
  return (
    <div class="run-actions">
      <button type="button" disabled={!canAct || !trial.counts} onClick={() => state.showCounts(trial)}>
        Show counts on the graph
      </button>
      <button type="button" disabled={!canAct} onClick={() => state.writeProfile(trial)}>
        Write the profile into the IR
      </button>
    </div>
  );
}
