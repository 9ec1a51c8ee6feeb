// How far long work has come, and the way to stop a run.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Experiment } from "../experiment";

/** Takes the experiments on the page: one, or the two that are compared. It stays hidden for the first second. */
export function Progress({ experiments }: { experiments: Experiment[] }) {
  const running = experiments.filter((each) => each.busy.value || each.checking.value);
  const working = experiments.filter((each) => running.includes(each) || each.progress.value !== undefined);
  const seconds = useSeconds(working.length > 0);
  const stopped = experiments.filter((each) => each.stopped.value);

  if (seconds > 0 && working.length > 0) {
    const done = Math.min(...working.map((each) => each.progress.value ?? 0));
    const doing = running.some((each) => each.busy.value) ? "Running" : "Checking";
    const label = running.length > 0 ? doing : "Replaying";
    return (
      <div class="progress">
        {label}, {seconds} s
        <progress aria-label={label} value={done} />
        {running.length > 0 && (
          <button type="button" onClick={() => running.map((each) => each.stop())}>
            Stop
          </button>
        )}
      </div>
    );
  }
  return stopped.length > 0 ? (
    <div class="progress">
      <span role="status">Stopped</span>
      <button type="button" onClick={() => stopped.map((each) => each.run())}>
        Run again
      </button>
    </div>
  ) : null;
}

/** Counts the whole seconds for which something has been so. */
function useSeconds(isSo: boolean): number {
  const seconds = useSignal(0);
  useEffect(() => {
    if (!isSo) return;
    const started = performance.now();
    const timer = setInterval(() => {
      seconds.value = Math.round((performance.now() - started) / 1000);
    }, 1000);
    return () => {
      clearInterval(timer);
      seconds.value = 0;
    };
  }, [isSo]);
  return seconds.value;
}
