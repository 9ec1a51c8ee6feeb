// The Web Worker. It may first be sent the engine's address, and answers with the compiled module or with why there is
// none. Then it is sent that module, and after it requests, as JSON text.

import { load } from "./load";
import { start } from "./program";

self.onmessage = async ({ data: first }: MessageEvent<string | WebAssembly.Module>) => {
  if (typeof first === "string") {
    postMessage(await load(new URL(first)).catch((error: Error) => error.message));
    return;
  }
  const receive = start(first, (json) => postMessage(json));
  self.onmessage = ({ data }: MessageEvent<string>) => receive(data);
};
