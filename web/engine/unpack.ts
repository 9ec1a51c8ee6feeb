// The engine is shipped as xz, so that it is small whatever the host does. Brotli would take a tenth more, with its decoder.

import xz from "xz-decompress";

/** Unpacks the engine as it arrives. Reading the result fails if the pack is damaged or ends early. */
export function unpack(pack: Response): Response {
  const program = new xz.XzReadableStream(pack.body ?? new Blob().stream());
  return new Response(program, { headers: { "Content-Type": "application/wasm" } });
}
