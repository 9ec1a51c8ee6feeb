// Clang is shipped as Brotli, which packs and unpacks its 60 MB far sooner than the engine's xz would. Not every
// browser's DecompressionStream has Brotli, so a library decodes it.

import loadDecoder, { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

/** The most that one call decodes, which keeps each to a few milliseconds. */
const chunkBytes = 1 << 19;

/** Unpacks a stream as it arrives. It fails if that ends early. */
export async function unpack(packed: ReadableStream<Uint8Array>, decoderProgram: ArrayBuffer) {
  await loadDecoder({ module_or_path: decoderProgram });
  const decoder = new DecompressStream();
  let state = BrotliStreamResultCode.NeedsMoreInput;
  return packed.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        let rest = chunk;
        do {
          const result = decoder.decompress(rest, chunkBytes);
          output.enqueue(result.buf);
          rest = rest.subarray(result.input_offset);
          state = result.code;
          result.free();
        } while (state === BrotliStreamResultCode.NeedsMoreOutput);
      },
      flush() {
        decoder.free();
        if (state !== BrotliStreamResultCode.ResultSuccess) throw new Error("it ends too early");
      },
    }),
  );
}
