// The worker thread in Node. Its first message is the compiled module; the rest are requests.

import { parentPort } from "node:worker_threads";
import { start } from "./program";

parentPort?.once("message", (module: WebAssembly.Module) => {
  const receive = start(module, (json) => parentPort?.postMessage(json));
  parentPort?.on("message", receive);
});
