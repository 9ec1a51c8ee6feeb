// The engine, from Go to the files that are shipped.

import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundle, digest, emptyFolder, linkEngine } from "./common.mjs";
import { packEngine } from "./pack.mjs";
import { shrinkEngine } from "./shrink.mjs";

const effort = process.env.OPTPLAY_QUICK === "1" || process.env.OPTPLAY_SHRINK === "0" ? "quick" : "smallest";

/** What the packed engine depends on, besides the linked one. */
const recipe = [
  "web/build/pack.mjs",
  "package-lock.json",
  ...readdirSync("cmd/shrink")
    .filter((file) => file.endsWith(".go"))
    .map((file) => join("cmd/shrink", file)),
];

/**
 * The folder that keeps the last engine of a main package.
 * @param {string} main
 */
export function cacheOf(main) {
  return join("dist/cache", digest([resolve(main)]));
}

/**
 * Writes the packed engine and its worker.
 * @param {string} main the folder of a Go main package
 * @param {string} outdir
 * @param {string} [command] a native command with the same passes
 */
export async function writeEngine(main, outdir, command) {
  const cache = cacheOf(main);
  const linked = join(cache, "linked.wasm");
  linkEngine(main, linked);
  const inputs = [linked, ...recipe].map((file) => readFileSync(file));
  const kept = join(cache, "packed", digest([process.env.OPTPLAY_SHRINK ?? "", effort, ...inputs]));
  if (!existsSync(kept)) {
    const draft = join(cache, "packed/draft");
    emptyFolder(join(cache, "packed"));
    emptyFolder(draft);
    await shrinkAndPack(linked, draft, command);
    renameSync(draft, kept);
  }
  cpSync(kept, outdir, { recursive: true });
  bundle({ entryPoints: ["web/engine/worker.ts"], format: "iife", outdir });
}

/**
 * @param {string} linked
 * @param {string} outdir
 * @param {string} [command]
 */
async function shrinkAndPack(linked, outdir, command) {
  const wasm = resolve(outdir, "optplay.wasm");
  copyFileSync(linked, wasm);
  await shrinkEngine(wasm, command);
  await packEngine(wasm, outdir, effort);
  rmSync(wasm);
}
