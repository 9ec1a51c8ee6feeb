// The engine's memory. WebAssembly never gives any back, so each figure is the most so far.

import type { Worker } from "@playwright/test";
import type { Host } from "../tests/hosts";
import { rounded } from "./figures";

/** Goes before the worker's script, to get hold of the engine's memory. */
const spy = `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => (globalThis.engine = await instantiate(...args));
}`;

export function spyOnMemory(host: Host) {
  host.deliver = (response, body, path) => response.end(path.endsWith("/worker.js") ? spy + body : body);
}

export async function megabytesOf(worker: Worker | undefined): Promise<number> {
  return rounded(Number(await worker?.evaluate<number>("engine.exports.mem.buffer.byteLength")) / 1e6);
}
