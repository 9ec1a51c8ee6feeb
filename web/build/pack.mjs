// Packs the engine for web/engine/unpack.ts.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";

/** Takes about three seconds. */
const usualQuality = 9;

/**
 * Writes optplay.pack and its decoder. The name does not end in .br, which some servers would undo on the way.
 * @param {string} wasm
 * @param {string} outdir
 */
export function packEngine(wasm, outdir, quality = usualQuality) {
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: quality,
    [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
  };
  writeFileSync(join(outdir, "optplay.pack"), brotliCompressSync(readFileSync(wasm), { params }));
  const decoder = fileURLToPath(import.meta.resolve("brotli-dec-wasm/web/bg.wasm"));
  copyFileSync(decoder, join(outdir, "brotli_dec_wasm_bg.wasm"));
}
