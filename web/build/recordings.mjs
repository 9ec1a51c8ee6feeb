// The replies that the page shows before its engine has arrived. The site's own engine gives them, in Node.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleForNode, digest, emptyFolder } from "./common.mjs";

/**
 * Gives a folder that holds opening.json, and lesson-NAME.json for each lesson. It is kept until the engine, the
 * lessons or the page's state classes change.
 * @param {string} pack the packed engine
 * @param {string} cache the folder in which that is kept
 * @param {import("esbuild").BuildOptions} options those of the page's bundles
 */
export function record(pack, cache, options) {
  const workshop = join(cache, "recorder");
  const recorder = join(workshop, "recorder.js");
  emptyFolder(workshop);
  bundleForNode(workshop, { recorder: "web/build/recorder.ts" }, options);
  const kept = join(cache, "recorded", digest([readFileSync(pack), readFileSync(recorder)]));
  if (existsSync(kept)) return kept;

  const draft = join(cache, "recorded/draft");
  emptyFolder(join(cache, "recorded"));
  emptyFolder(draft);
  copyFileSync(pack, join(workshop, "optplay.pack"));
  writeFileSync(join(workshop, "package.json"), '{ "type": "module" }');
  execFileSync(process.execPath, [recorder, draft], { stdio: "inherit" });
  renameSync(draft, kept);
  return kept;
}
