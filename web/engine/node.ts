// Loads and starts the engine in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type { Host } from "./engine";
import { crashMessage } from "./protocol";
import { unpack } from "./unpack";

export const nodeHost: Host = {
  async compile() {
    const packed = await readFile(new URL("./optplay.pack", import.meta.url));
    return WebAssembly.compile(await unpack(new Response(packed)).arrayBuffer());
  },

  spawn(receive) {
    // The caller's flags, such as --input-type, are not meant for our script.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive);
    worker.on("error", (error) => receive(crashMessage(error)));
    worker.unref();
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  },
};
