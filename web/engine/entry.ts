// Lets an embed start a worker from the site that served it.

/** A worker's script must be of the page's origin, but may then import one from anywhere. */
export function workerEntry(script: URL): URL | string {
  if (script.origin === globalThis.origin) return script;
  return URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(script)})`], { type: "text/javascript" }));
}
