// Loads and starts the engine in a browser, from the folder of the bundle that holds this file.

import type { Host } from "./engine";
import { crashMessage } from "./protocol";

// Written out in full, which is how an application's bundler finds the files that it must copy.
const wasm = new URL("./optplay.wasm", import.meta.url);
const script = new URL("./worker.js", import.meta.url);

/** A worker's script must be of the page's origin, but may then import one from anywhere. */
const entry =
  script.origin === globalThis.origin
    ? script
    : URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(script)})`], { type: "text/javascript" }));

/** Streaming lets the browser keep its machine code for the next visit, but plain file servers may not send the type. */
async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

export const browserHost: Host = {
  async compile() {
    const response = await fetch(wasm).catch((error: Error) => {
      if (wasm.origin === globalThis.origin) throw error;
      throw new Error(`${wasm.origin} is out of reach, or does not send Access-Control-Allow-Origin`);
    });
    if (!response.ok) throw new Error(`status ${response.status}`);
    // A server for single-page applications answers so for any file that it lacks.
    if (response.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new Error(`the server sent a web page in place of ${wasm}`);
    }
    return compileResponse(response).catch((cause: Error) => {
      throw new Error(`the download is cut short or damaged, or this browser cannot run it: ${cause.message}`);
    });
  },

  spawn(receive) {
    const worker = new Worker(entry);
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive(crashMessage(event.message || "its script did not load"));
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  },
};
