// Loads and starts the engine in Node.

import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { brotliDecompress } from "node:zlib";
import type { Host } from "./engine";
import { crashMessage } from "./protocol";

export const nodeHost: Host = {
  async compile() {
    const packed = await readFile(new URL("./optplay.pack", import.meta.url));
    return WebAssembly.compile(await promisify(brotliDecompress)(packed));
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
