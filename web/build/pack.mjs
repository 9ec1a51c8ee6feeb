// Packs the engine for web/engine/unpack.ts.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lzma from "lzma-native";

/** xz's presets. The first takes half a minute, and a higher one saves nothing more; the second takes two seconds. */
const efforts = { smallest: 6, quick: 1 };

/**
 * Writes optplay.pack. The name does not end in .xz, which some servers would undo on the way.
 * @param {string} wasm
 * @param {string} outdir
 * @param {keyof typeof efforts} effort
 */
export async function packEngine(wasm, outdir, effort) {
  const packed = await lzma.compress(readFileSync(wasm), { preset: efforts[effort], check: lzma.CHECK_CRC32 });
  writeFileSync(join(outdir, "optplay.pack"), packed);
}
