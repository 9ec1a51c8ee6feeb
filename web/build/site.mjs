// Builds the site: node web/build/site.mjs MAIN-PACKAGE OUT [COMMAND]. The engine is checked against COMMAND,
// which a plugin needs if it changes the built-in passes.
//
// All but a few small files go in a folder that is named after its contents, so no cache can mix two releases.

import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { bundle, emptyFolder, writeLicenses } from "./common.mjs";
import { writeCompiler } from "./compiler.mjs";
import { cacheOf, writeEngine } from "./engine.mjs";
import { record } from "./recordings.mjs";

const [main = "cmd/wasm", site = "dist/site", command] = process.argv.slice(2);
const pages = ["index.html", "embed.html"];
// The number in a file's name only orders the list, so that a lesson's address outlives a new order.
const lessons = readdirSync("lessons")
  .sort()
  .flatMap((file) => {
    const name = /^\d+-([a-z\d-]+)\.md$/.exec(file)?.[1];
    return name ? [{ name, text: readFileSync(join("lessons", file), "utf8") }] : [];
  });

const outdir = join(site, "release");
emptyFolder(site);
await writeEngine(main, outdir, command);
const COMPILER = JSON.stringify(await writeCompiler(site, outdir));
const LESSONS = JSON.stringify(lessons);
const loader = /** @type {const} */ ({ ".c": "text", ".ll": "text" });
const recordings = record(join(outdir, "optplay.pack"), cacheOf(main), { define: { LESSONS }, loader });
bundle({ entryPoints: ["web/start.ts"], outdir });
bundle({
  entryPoints: { main: "web/main.tsx", extras: "web/ui/extras.ts" },
  external: ["./start.js"],
  define: { COMPILER, OPENING: readFileSync(join(recordings, "opening.json"), "utf8") },
  loader,
  splitting: true,
  chunkNames: "shared", // index.html names it. Two entry points have just one.
  outdir,
});
bundle({ entryPoints: ["web/graph/layout-worker.ts"], format: "iife", outdir });
bundle({ entryPoints: { lessons: "web/lessons/library.ts" }, define: { LESSONS }, outdir });
copyFileSync("web/icon.svg", join(outdir, "icon.svg"));
const pageFiles = readdirSync(outdir);
// A page that is kept for use offline has its engine, so it needs none of these.
for (const { name } of lessons)
  copyFileSync(join(recordings, `lesson-${name}.json`), join(outdir, `lesson-${name}.json`));
bundle({
  entryPoints: ["web/embed/view.tsx", "web/embed/frame.ts"],
  loader: { ".css": "text" },
  splitting: true,
  outdir,
});

const hash = createHash("sha256");
for (const file of [...pages, ...readdirSync(outdir).map((name) => join(outdir, name))]) {
  hash.update(readFileSync(file));
}
const release = `release-${hash.digest("hex").slice(0, 12)}`;
renameSync(outdir, join(site, release));

bundle({
  entryPoints: { embed: "web/embed/loader.ts", "service-worker": "web/offline/service-worker.ts" },
  define: { RELEASE: JSON.stringify(release), PAGE_FILES: JSON.stringify(pageFiles) },
  format: "iife",
  outdir: site,
});
for (const page of pages) writeFileSync(join(site, page), readFileSync(page, "utf8").replaceAll("RELEASE", release));
for (const file of ["web/hosting/_headers", "web/embed/gallery.html", "web/embed/gallery.css"]) {
  copyFileSync(file, join(site, basename(file)));
}
writeLicenses(site);
