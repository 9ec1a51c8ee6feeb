// Asks the browser to keep the page for use offline.

/** The page works without it, so a refusal (plain HTTP, a private window) is no fault. */
export function keepOffline() {
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
