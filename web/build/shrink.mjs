// Runs cmd/shrink on the engine, and checks what it made. That command relies on layouts that are private to Go,
// so any release of Go may turn its output into an engine that does not start, or that gives wrong results.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundleForNode } from "./common.mjs";
import { packEngine } from "./pack.mjs";

const nativeEnv = { ...process.env, GOOS: "", GOARCH: "" };
const sample = { file: "web/examples/weigh.ll", passes: "default<O2>" };

/**
 * Rewrites the file in place, unless OPTPLAY_SHRINK is 0. A file that fails the check is deleted, and the build ends.
 * @param {string} wasm
 * @param {string} [command] a native command with the same passes; without it, cmd/optplay is built
 */
export async function shrinkEngine(wasm, command) {
  if (process.env.OPTPLAY_SHRINK === "0") return;
  try {
    execFileSync("go", ["run", "./cmd/shrink", wasm], { env: nativeEnv, stdio: "inherit" });
    await checkEngine(wasm, command);
  } catch (error) {
    rmSync(wasm);
    console.error(`The engine is broken after cmd/shrink: ${error instanceof Error ? error.message : error}`);
    console.error("Set OPTPLAY_SHRINK=0 to build without that step. The engine is then larger and slower.");
    process.exit(1);
  }
}

/**
 * Throws unless the file is valid, optimizes a sample as the command does, and survives a pass's panic.
 * @param {string} wasm
 * @param {string} [command]
 */
async function checkEngine(wasm, command) {
  if (!WebAssembly.validate(readFileSync(wasm))) throw new Error("it is not valid WebAssembly.");
  const input = readFileSync(sample.file, "utf8");
  const folder = mkdtempSync(join(tmpdir(), "optplay-check-"));
  try {
    await packEngine(wasm, folder, "quick");
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    bundleForNode(folder);
    /** @type {typeof import("../npm/index")} */
    const { optimize } = await import(pathToFileURL(join(folder, "node.js")).href);
    const { ir } = await optimize(input, sample.passes);
    if (ir !== optimizeNatively(input, command)) {
      throw new Error(`it and the command differ on ${sample.file} under ${sample.passes}.`);
    }
    const failure = await optimize(input, "trigger-crash-module").catch(String);
    if (!String(failure).includes("crashes on purpose")) throw new Error("it does not recover from a pass's panic.");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {string} input
 * @param {string} [command]
 */
function optimizeNatively(input, command) {
  const run = command ? [] : ["run", "-trimpath", "./cmd/optplay"];
  const options = { input, env: nativeEnv, stdio: /** @type {const} */ ("pipe") };
  return execFileSync(command ?? "go", [...run, "-S", `-passes=${sample.passes}`], options).toString();
}
