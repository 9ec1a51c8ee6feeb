// The Web Worker. Its first message is the compiled module; the rest are requests, as JSON text.

import { start } from "./program";

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const receive = start(first.data, (json) => postMessage(json));
  self.onmessage = ({ data }: MessageEvent<string>) => receive(data);
};
