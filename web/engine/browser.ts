// Loads and starts the engine in a browser, from the folder of the bundle that holds this file.

import type { Host } from "./engine";
import { workerEntry } from "./entry";
import { crashMessage } from "./protocol";
import { unpack } from "./unpack";

// Written out in full, which is how an application's bundler finds the files that it must copy.
const pack = new URL("./optplay.pack", import.meta.url);
const decoder = new URL("./brotli_dec_wasm_bg.wasm", import.meta.url);
const entry = workerEntry(new URL("./worker.js", import.meta.url));

async function download(file: URL): Promise<Response> {
  const response = await fetch(file).catch((error: Error) => {
    if (file.origin === globalThis.origin) throw error;
    throw new Error(`${file.origin} is out of reach, or does not send Access-Control-Allow-Origin`);
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  // A server for single-page applications answers so for any file that it lacks.
  if (response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error(`the server sent a web page in place of ${file}`);
  }
  return response;
}

/** Compiles the engine while it is still arriving. */
async function compilePacked(packed: Response, decoder: Response): Promise<WebAssembly.Module> {
  const program = await unpack(packed.body ?? new Blob().stream(), await decoder.arrayBuffer());
  return WebAssembly.compileStreaming(new Response(program, { headers: { "Content-Type": "application/wasm" } }));
}

export const browserHost: Host = {
  async compile() {
    const responses = await Promise.all([download(pack), download(decoder)]);
    return compilePacked(...responses).catch((cause: Error) => {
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
