// Builds the npm package's files. npm runs this before it packs, and when it installs from git.

import { copyFileSync, writeFileSync } from "node:fs";
import { bundle, bundleForNode, emptyFolder, writeLicenses } from "./common.mjs";
import { writeEngine } from "./engine.mjs";

const outdir = "dist/npm";
emptyFolder(outdir);
await writeEngine("cmd/wasm", outdir);
bundle({
  entryPoints: ["web/npm/browser.ts", "web/npm/element.ts"],
  loader: { ".css": "text" },
  splitting: true,
  outdir,
});
bundle({ entryPoints: ["web/graph/layout-worker.ts"], format: "iife", outdir });
bundleForNode(outdir);
// A development server of Vite's copies a package's scripts to its cache, and Vite 7 leaves behind the engine that they
// look for beside themselves. It serves a package where it is if the entry point is not a .js file.
for (const entry of ["browser", "element"]) writeFileSync(`${outdir}/${entry}.jsx`, `export * from "./${entry}.js";\n`);
copyFileSync("web/npm/index.d.ts", `${outdir}/index.d.ts`);
writeFileSync(`${outdir}/element.d.ts`, "export {};\n");
writeLicenses(outdir);
