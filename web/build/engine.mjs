// The engine, from Go to the files that are shipped.

import { rmSync } from "node:fs";
import { buildEngine } from "./common.mjs";
import { packEngine } from "./pack.mjs";
import { shrinkEngine } from "./shrink.mjs";

/**
 * @param {string} main the folder of a Go main package
 * @param {string} outdir
 * @param {string} [command] a native command with the same passes
 */
export async function writeEngine(main, outdir, command) {
  const wasm = buildEngine(main, outdir);
  await shrinkEngine(wasm, command);
  packEngine(wasm, outdir);
  rmSync(wasm);
}
