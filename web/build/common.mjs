// The steps that the site and the npm package share. Paths are relative to the repository.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

/** @param {string[]} args */
function go(...args) {
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  return execFileSync("go", args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

const goRoot = go("env", "GOROOT");

/** The folder of each package of someone else's that has gone into the build, by its name. */
const borrowed = new Map([["Go", goRoot]]);

/**
 * Has the licences in a folder written with the rest.
 * @param {string} name
 * @param {string} folder
 */
export function borrow(name, folder) {
  borrowed.set(name, folder);
}

/** @param {(string | Buffer)[]} parts */
export function digest(parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 12);
}

/** @param {string} folder */
export function emptyFolder(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}

/** @param {import("esbuild").BuildOptions} options */
export function bundle(options) {
  const { metafile } = buildSync({
    bundle: true,
    minify: true,
    target: "es2023",
    format: "esm",
    logLevel: "warning",
    alias: { "go:wasm_exec": join(goRoot, "lib/wasm/wasm_exec.js") },
    ...options,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    if (folder && name) borrowed.set(name, folder);
  }
}

/**
 * Equal sources give equal bytes, wherever they are checked out. Go does nothing if the file is up to date.
 * @param {string} main the folder of a Go main package
 * @param {string} wasm the file to write
 */
export function linkEngine(main, wasm) {
  go("build", "-C", main, "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", resolve(wasm));
  const modules = go("list", "-C", main, "-deps", "-f", "{{with .Module}}{{.Path}}\t{{.Dir}}{{end}}");
  for (const [name, folder] of modules.split("\n").map((line) => line.split("\t"))) {
    if (name && folder) borrowed.set(name, folder);
  }
}

/**
 * Writes a script that runs the optplay.pack beside it, and its worker.
 * @param {string} outdir
 * @param {Record<string, string>} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export function bundleForNode(outdir, entry = { node: "web/npm/node.ts" }, options) {
  bundle({
    ...options,
    entryPoints: { ...entry, "node-worker": "web/engine/node-worker.ts" },
    platform: "node",
    // xz-decompress is CommonJS, and requires one of Node's modules.
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    minify: false, // Node prints the line of an uncaught error
    outdir,
  });
}

/**
 * Writes the licences of all that has been built so far, as they ask of whoever passes it on.
 * @param {string} outdir
 */
export function writeLicenses(outdir) {
  const notices = [...borrowed].sort().flatMap(([name, folder]) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `==== ${name} ====\n\n${readFileSync(join(folder, file), "utf8")}`),
  );
  writeFileSync(join(outdir, "licenses.txt"), [readFileSync("NOTICE", "utf8"), ...notices].join("\n"));
}
