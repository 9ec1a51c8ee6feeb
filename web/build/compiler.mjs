// The C compiler, from the npm package @yowasp/clang to the parts that web/compiler/store.ts downloads.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import crc32 from "crc-32";
import { clangPackage, packagedHeaders, readProgram } from "./clang.mjs";
import { borrow, bundle, digest } from "./common.mjs";
import { targetHeaders } from "./headers.mjs";

/** Before it is packed. No part can then be too large for a host, and an interrupted download loses little. */
const partBytes = 16 << 20;
/** Quality 9 would save 2% of the download, and take three times as long. */
const quality = 7;

/**
 * Writes the compiler's folder into the site, and its worker into the release. OPTPLAY_COMPILER=0 leaves both out.
 * @param {string} site
 * @param {string} outdir
 * @returns {Promise<import("../compiler/store").Manifest | null>}
 */
export async function writeCompiler(site, outdir) {
  if (process.env.OPTPLAY_COMPILER === "0") return null;
  const kept = await packedCompiler();
  const manifest = JSON.parse(readFileSync(join(kept, "manifest.json"), "utf8"));
  cpSync(join(kept, "parts"), join(site, manifest.folder), { recursive: true });
  bundle({
    entryPoints: { "source-worker": "web/compiler/worker.ts" },
    define: { TARGET_HEADERS: JSON.stringify(targetHeaders()) },
    format: "iife",
    outdir,
  });
  const decoder = fileURLToPath(import.meta.resolve("brotli-dec-wasm/web/bg.wasm"));
  cpSync(decoder, join(outdir, "brotli_dec_wasm_bg.wasm"));
  borrow("clang and its headers", "web/compiler");
  return manifest;
}

/** Packs the compiler once for all of a user's checkouts, and gives the folder of the cache that holds it. */
async function packedCompiler() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "optplay");
  const recipe = [join(clangPackage, "package.json"), "web/build/clang.mjs", "web/build/compiler.mjs"];
  const kept = join(cache, `clang-${digest(recipe.map((file) => readFileSync(file)))}`);
  if (existsSync(kept)) return kept;

  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(join(cache, "draft-"));
  const parts = join(draft, "parts");
  mkdirSync(parts);
  const [program, headers] = await Promise.all([
    writeParts("program", readProgram(), parts),
    writeParts("headers", Buffer.from(JSON.stringify(packagedHeaders())), parts),
  ]);
  const folder = `clang-${digest([...program, ...headers].map(({ file }) => readFileSync(join(parts, file))))}`;
  writeFileSync(join(draft, "manifest.json"), JSON.stringify({ folder, program, headers }));
  // Another build may have got there first.
  if (existsSync(kept)) rmSync(draft, { recursive: true });
  else renameSync(draft, kept);
  return kept;
}

/**
 * @param {string} name
 * @param {Buffer} content
 * @param {string} outdir
 */
function writeParts(name, content, outdir) {
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: quality,
    [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
  };
  const parts = Array.from({ length: Math.ceil(content.length / partBytes) }, async (_, index) => {
    const piece = content.subarray(index * partBytes, (index + 1) * partBytes);
    const packed = await promisify(brotliCompress)(piece, { params });
    const file = `${name}-${index + 1}.pack`;
    writeFileSync(join(outdir, file), packed);
    return { file, bytes: packed.length, crc: crc32.buf(packed) };
  });
  return Promise.all(parts);
}
