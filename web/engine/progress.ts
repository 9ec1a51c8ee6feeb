// How far the engine has come with long work.

import type { Signal } from "@preact/signals";
import type { Session } from "./engine";

/** Keeps a signal at the progress of the latest call that reports any. A new run silences those before it. */
export function withProgress(session: Session, progress: Signal<number | undefined>): Session {
  let [calls, latest] = [0, 0];
  return (method, params, onProgress) => {
    const call = ++calls;
    const report = (done?: number) => {
      if (call < latest) return;
      latest = call;
      progress.value = done && Math.floor(done * 100) / 100; // A repaint for each report would slow the run.
    };
    if (method === "run") report(undefined);
    return session(method, params, onProgress, report).finally(() => call === latest && report(undefined));
  };
}
