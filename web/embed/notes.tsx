// The sentences under an embed: what went wrong, what was repaired, and what the passes had to say.

import type { Fault } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { differencesAt } from "../ui/differences";
import { staleness } from "../ui/waiting";

/** Remarks give the answer away, so they wait while it is `covered`. */
export function Notes({ experiment, covered }: { experiment: Experiment; covered: boolean }) {
  const { irFault, pipelineFault, engineError, result, selected } = experiment;
  const wait = experiment.text.wait.value;
  const isAnswered = !covered && !experiment.stale.value && !experiment.showsProof.value;
  const errors = [
    engineError.value,
    irFault.value && `Line ${irFault.value.line}: ${describe(irFault.value)}`,
    pipelineFault.value && `Passes: ${describe(pipelineFault.value)}`,
    result.value?.failure,
    experiment.text.failure.value,
  ].filter(Boolean);
  const repairs = experiment.repairs.value;
  const warnings = [repairs.ir, repairs.passes, result.value?.warnings].flatMap((sentences) => sentences ?? []);
  const view = isAnswered ? experiment.view.value : undefined;
  const { remarks = [], moreRemarks, note, wait: remarksWait } = view ? experiment.explaining.remarks.value : {};
  const printed = experiment.tab.value === "printed" ? undefined : view?.printed;
  const differences = isAnswered && result.value ? differencesAt(result.value, selected.value) : [];
  const hasManyFunctions = selected.value === 0 && (result.value?.functions?.length ?? 0) > 1;
  if (errors.length + warnings.length + remarks.length + differences.length === 0 && !printed && !note) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="notes" tabIndex={0}>
      {errors.map((error) => (
        <p key={error} class="error" role="alert">
          {error}
        </p>
      ))}
      {engineError.value && (
        <p class="error">
          <button type="button" onClick={() => experiment.run()}>
            Try again
          </button>
        </p>
      )}
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      {printed && <pre {...staleness(wait)}>{printed}</pre>}
      {remarks.map(({ pass, text, missed, function: name }, i) => (
        <p key={i} class={missed ? "missed" : "done"} {...staleness(wait ?? remarksWait)}>
          <b>{missed ? `${pass} missed` : pass}</b> {hasManyFunctions && name && `${name}: `}
          {text}
        </p>
      ))}
      {differences.map((sentences) => (
        <p key={sentences}>{sentences}</p>
      ))}
      {moreRemarks && <p>{moreRemarks.toLocaleString("en")} more.</p>}
      {note && <p>{note}</p>}
    </div>
  );
}

function describe({ message, note, suggestion }: Fault): string {
  return [message, note, suggestion && `try: ${suggestion}`].filter(Boolean).join("\n");
}
