// Asks the browser to keep the page for use offline.

/** This fetches all of the page's files, and the engine perhaps a second time. */
export function keepOffline() {
  // The page works without it, so a refusal (plain HTTP, a private window) is no fault.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
