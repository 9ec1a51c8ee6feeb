// The whole page: a header, the pipeline, the three panes and a status line.

import type { Address } from "../address";
import { examples } from "../examples";
import type { Experiment } from "../experiment";
import { IRPane, PipelineBar } from "./inputs";
import { OutputPane } from "./output";
import { CopyButton, Notice } from "./parts";
import { PassesPane } from "./tree";

export function App({ experiment, address }: { experiment: Experiment; address: Address }) {
  const link = () => {
    address.flush();
    return location.href;
  };
  return (
    <>
      <header class="masthead">
        <h1>
          opt<span>play</span>
        </h1>
        <p>LLVM’s optimizer, step by step</p>
        <ExamplePicker address={address} />
        <CopyButton label="Copy link" text={link} disabled={address.overflowed.value} />
      </header>
      <main>
        <PipelineBar experiment={experiment} />
        <Notices experiment={experiment} address={address} />
        <div class="panes">
          <IRPane experiment={experiment} />
          <PassesPane experiment={experiment} />
          <OutputPane experiment={experiment} />
        </div>
      </main>
      <StatusLine experiment={experiment} />
    </>
  );
}

function ExamplePicker({ address }: { address: Address }) {
  const pick = (select: HTMLSelectElement) => {
    const example = examples[select.selectedIndex - 1];
    select.selectedIndex = 0;
    if (example) address.visit(example);
  };
  return (
    <select aria-label="Examples" onChange={(event) => pick(event.currentTarget)}>
      <option hidden>Examples</option>
      {examples.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </select>
  );
}

function Notices({ experiment, address }: { experiment: Experiment; address: Address }) {
  const error = experiment.engineError.value;
  return (
    <>
      {error && (
        <Notice kind="error">
          <p>{error} Your text is safe.</p>
          <button type="button" onClick={() => experiment.run()}>
            Try again
          </button>
        </Notice>
      )}
      {address.overflowed.value && (
        <Notice kind="warning">
          <p>This experiment is too large for a link, so a reload would lose it.</p>
        </Notice>
      )}
    </>
  );
}

function StatusLine({ experiment }: { experiment: Experiment }) {
  const result = experiment.result.value;
  const busy = experiment.busy.value;
  return (
    <footer class="status" data-busy={busy}>
      {result ? (
        <>
          <p>
            <b>{result.instructionsBefore.toLocaleString("en")}</b> →{" "}
            <b>{result.instructionsAfter.toLocaleString("en")}</b> instructions, {Math.ceil(result.milliseconds)} ms
            {experiment.stale.value && " (last good result)"}
          </p>
          <code>{result.command}</code>
          <CopyButton label="Copy command" text={() => result.command} />
        </>
      ) : (
        <p>{busy ? "Loading the engine…" : "No result yet"}</p>
      )}
    </footer>
  );
}
