// Asks the browser to keep the page for use offline.

import { effect, type ReadonlySignal } from "@preact/signals";

/** Waits for the first result, since storing the page fetches all of its files, and the engine perhaps a second time. */
export function keepOffline(busy: ReadonlySignal<boolean>) {
  const stopWaiting = effect(() => {
    if (busy.value) return;
    queueMicrotask(() => stopWaiting());
    // The page works without it, so a refusal (plain HTTP, a private window) is no fault.
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  });
}
