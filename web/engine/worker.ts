// The Web Worker that hosts the Go engine. Its first message is the compiled module; the rest are
// requests, as JSON text.

import "go:wasm_exec";
import type { Response } from "./protocol";

declare const Go: new () => {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

type Receive = (request: string) => void;

/** Starts the Go program, whose bridge hands over its receiver through `optplayHost`. */
function start(module: WebAssembly.Module): Promise<Receive> {
  return new Promise((listen) => {
    Object.assign(globalThis, { optplayHost: { listen, send: (json: string) => postMessage(json) } });
    const go = new Go();
    WebAssembly.instantiate(module, go.importObject)
      .then((instance) => go.run(instance))
      .then(() => crash("it ran out of memory or met a fatal error"), crash);
  });
}

function crash(cause: unknown) {
  const response: Response = { type: "crash", message: String(cause) };
  postMessage(JSON.stringify(response));
}

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const started = start(first.data);
  self.onmessage = ({ data }: MessageEvent<string>) => started.then((receive) => receive(data)).catch(crash);
};
