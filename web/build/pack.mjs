// Packs the engine for web/engine/unpack.ts.

import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import lzma from "lzma-native";

/** The first takes half a minute, and the second two seconds. Code for WebAssembly has no alignment, hence pb. */
const efforts = {
  smallest: {
    dictSize: 16 << 20,
    lc: 4,
    lp: 0,
    pb: 0,
    mode: lzma.MODE_NORMAL,
    mf: lzma.MF_BT4,
    niceLen: 273,
    depth: 100,
  },
  quick: { preset: 1 },
};

/**
 * Writes optplay.pack. The name does not end in .xz, which some servers would undo on the way.
 * @param {string} wasm
 * @param {string} outdir
 * @param {keyof typeof efforts} effort
 */
export async function packEngine(wasm, outdir, effort) {
  const filters = [{ id: lzma.FILTER_LZMA2, options: efforts[effort] }];
  const packer = lzma.createStream("streamEncoder", { check: lzma.CHECK_CRC32, filters });
  await pipeline(createReadStream(wasm), packer, createWriteStream(join(outdir, "optplay.pack")));
}
