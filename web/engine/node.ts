// Loads and starts the engine in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type { Host } from "./engine";
import { crashMessage } from "./protocol";

export const nodeHost: Host = {
  compile: async () => WebAssembly.compile(await readFile(new URL("./optplay.wasm", import.meta.url))),

  spawn(receive) {
    // The caller's flags, such as --input-type, are not meant for our script.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive);
    worker.on("error", (error) => receive(crashMessage(error)));
    worker.unref();
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  },
};
