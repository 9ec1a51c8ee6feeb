// Why nothing happened: a notice for each cause, with its fix and the way to undo that.

import { batch, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Cause } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { Notice } from "./parts";

/** Milliseconds of quiet before the engine is asked, since it may run the pipeline a few more times. */
const pause = 150;

interface Texts {
  ir: string;
  passes: string;
}

interface Fix {
  action: string;
  before: Texts;
  after: Texts;
}

export function CauseNotices({ experiment }: { experiment: Experiment }) {
  const input = experiment.input.value;
  const [isSettled, era] = [!experiment.wait.value, experiment.era.value];
  const run = experiment.result.value?.run;
  // The last answer stays while the next is awaited, or each key would make the notices blink.
  const answer = useSignal({ input, era, causes: [] as Cause[] });
  const fixes = useSignal<Fix[]>([]);

  useEffect(() => {
    if (!isSettled) return;
    const timer = setTimeout(async () => {
      // A failed engine is already reported beside the result.
      const causes = await experiment.askAboutResult("causes", {}).catch(() => null);
      if (causes && input === experiment.input.value) answer.value = { input, era, causes };
    }, pause);
    return () => clearTimeout(timer);
  }, [run, isSettled, input]);

  const write = ({ ir, passes }: Texts, done: Fix[]) =>
    batch(() => {
      experiment.ir.value = ir;
      experiment.passes.value = passes;
      answer.value = { input, era, causes: [] };
      fixes.value = done;
    });
  const causes = answer.value.era === era ? answer.value.causes : [];
  const last = fixes.value.at(-1);
  const canUndo = last?.after.ir === input.ir && last.after.passes === input.passes;
  const fix = ({ action, ir = input.ir, passes = input.passes }: Cause) =>
    write({ ir, passes }, [...(canUndo ? fixes.value : []), { action, before: input, after: { ir, passes } }]);

  return (
    <>
      {canUndo && (
        <Notice kind="info">
          <p class="brief">{last.action}: done.</p>
          <button type="button" class="link" onClick={() => write(last.before, fixes.value.slice(0, -1))}>
            Undo the fix
          </button>
        </Notice>
      )}
      {causes.map((cause) => (
        <Notice key={cause.action} kind="warning">
          <p>{cause.message}</p>
          <button type="button" class="primary" disabled={answer.value.input !== input} onClick={() => fix(cause)}>
            {cause.action}
          </button>
        </Notice>
      ))}
    </>
  );
}
