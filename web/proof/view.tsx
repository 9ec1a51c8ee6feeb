// The Proof view, of the page and of an embed: the verdict on each pair, and the values behind a wrong one.

import type { Counterexample, Course, Proof } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { Waiting } from "../ui/waiting";
import { ProofState } from "./state";

export function ProofView({ experiment, controlsRun }: { experiment: Experiment; controlsRun?: boolean }) {
  const state = ProofState.of(experiment);
  const [wait, failure] = [state.answer.wait.value, state.answer.failure.value];
  const { pairs = [], unpaired = [], irFault } = state.answer.shown.value?.reply ?? {};
  const errors = [
    failure,
    ...[irFault, ...unpaired].map((fault) => fault && `Line ${fault.line}: ${fault.message}.`),
  ].filter(Boolean);
  return (
    <>
      <Waiting wait={wait} controlsRun={controlsRun} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="proofs" aria-label="Proof" data-stale={Boolean(wait)} tabIndex={0}>
        {errors.map((error) => (
          <p key={error} class="proof-error" role="alert">
            {error}
          </p>
        ))}
        {pairs.map((proof) => (
          <div key={proof.source} class="proof" data-verdict={proof.verdict}>
            <Verdict proof={proof} tryHarder={wait ? undefined : () => state.tryHarder()} />
            {proof.example && <Example proof={proof} example={proof.example} />}
          </div>
        ))}
      </section>
    </>
  );
}

function Verdict({ proof, tryHarder }: { proof: Proof; tryHarder?(): void }) {
  return (
    <div class="proof-verdict">
      <p role="status">
        <b>{proof.heading}:</b> {proof.detail}
      </p>
      {proof.gaveUp && (
        <button type="button" disabled={!tryHarder} onClick={tryHarder}>
          Try harder
        </button>
      )}
    </div>
  );
}

function Example({ proof, example }: { proof: Proof; example: Counterexample }) {
  return (
    <>
      {example.memory && <pre>{example.memory.join("\n")}</pre>}
      <div class="proof-sides">
        <Side name={proof.source} course={example.source} />
        <Side name={proof.target} course={example.target} />
      </div>
    </>
  );
}

function Side({ name, course }: { name: string; course: Course }) {
  return (
    <table>
      <caption>
        <b>{name}:</b> {course.outcome}
      </caption>
      <tbody>
        {course.steps?.map(({ text, value }, i) => (
          <tr key={i}>
            <th scope="row">{text}</th>
            <td data-flawed={/poison|undef/.test(value ?? "")}>{value}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
