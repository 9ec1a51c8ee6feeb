// The dialog that starts a reduction, and shows how far it is.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Reduction } from "../engine/protocol";
import type { Progress } from "../reducer";
import { Dialog } from "./dialog";
import { Notice } from "./parts";
import { type ReduceProps, size } from "./reduce";

export function ReduceDialog({ reducer, experiment }: ReduceProps) {
  const field = useRef<HTMLInputElement>(null);
  const failure = experiment.result.value?.failure;
  const keepsFailure = useSignal(Boolean(failure));
  useLayoutEffect(() => {
    if (!failure) field.current?.focus();
  }, []);
  const job = reducer.job.value;
  const close = () => {
    reducer.stop();
    reducer.isOpen.value = false;
  };
  const startOrStop = (event: Event) => {
    event.preventDefault();
    if (job) reducer.stop();
    else reducer.start(keepsFailure.value ? "" : reducer.pattern.value);
  };
  const choose = (value: boolean) => () => {
    keepsFailure.value = value;
  };
  const type = (text: string) => {
    reducer.pattern.value = text;
    keepsFailure.value = false;
  };
  const isReady = !experiment.busy.value && !experiment.stale.value && (keepsFailure.value || reducer.pattern.value);
  return (
    <Dialog title="Reduce" class="reduce" holdsWork={Boolean(job)} onClose={close}>
      <form onSubmit={startOrStop}>
        <fieldset disabled={Boolean(job)}>
          <legend>Shrink the pipeline and the IR, as long as</legend>
          <label>
            <input type="radio" name="keep" checked={keepsFailure.value} disabled={!failure} onChange={choose(true)} />
            <span>
              the same pass fails in the same way
              <small>{failure?.split("\n")[0] ?? "Nothing fails now. The checks are under Options."}</small>
            </span>
          </label>
          <label>
            <input type="radio" name="keep" checked={!keepsFailure.value} onChange={choose(false)} />
            <span>the output matches a regular expression</span>
          </label>
          <input
            ref={field}
            type="text"
            aria-label="Regular expression"
            placeholder="such as: call .*@llvm.memset"
            spellcheck={false}
            autocapitalize="off"
            value={reducer.pattern.value}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </fieldset>
        {reducer.refusal.value && (
          <Notice kind="error">
            <p>{reducer.refusal.value}</p>
          </Notice>
        )}
        <div class="row">
          {job ? <Working progress={job.progress} /> : <p>Undo or Back brings your text back afterwards.</p>}
          <button type="submit" class="primary" disabled={!job && !isReady}>
            {job ? "Stop and keep" : "Start"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Working({ progress }: { progress: Progress | undefined }) {
  if (!progress) return <p>Testing the experiment as it is…</p>;
  const { first, best } = progress;
  // Sizes fall by halves, so on a straight scale the bar would be full from the first moment.
  const scale = ({ steps, instructions }: Reduction) => Math.log(1 + steps + instructions);
  return (
    <div class="working">
      <progress aria-label="How much is gone" max={scale(first)} value={scale(first) - scale(best)} />
      <p>
        <b>{size(best)}</b> left. Try {best.tries.toLocaleString("en")}: {best.stage}
      </p>
    </div>
  );
}
