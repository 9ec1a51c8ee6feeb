// The engine in a browser prints what the command prints, run after run. Go shuffles its maps anew for each walk, and
// the engine is rewritten after it is linked, so this would catch a fault of either kind.

import { readdirSync, readFileSync } from "node:fs";
import { openEngine, optimize } from "./driver";
import { expect, optimizeNatively } from "./fixtures";
import { repository, test } from "./hosts";

function modulesIn(folder: string) {
  return readdirSync(repository + folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ll"))
    .sort()
    .map((file) => ({ name: `${folder}/${file}`, ir: readFileSync(`${repository}${folder}/${file}`, "utf8") }));
}

const examples = [...modulesIn("web/examples"), ...modulesIn("web/tests/clang")];
const passTests = modulesIn("passes").flatMap(({ name, ir }) => {
  const passes = /^; RUN: optplay -passes='?([^'\s]+)'?$/m.exec(ir)?.[1];
  return passes ? [{ name, ir, passes }] : [];
});

test("the same input gives the same bytes natively and in the browser", async ({ page, host }) => {
  const engine = await openEngine(page, host);
  const cases = [...examples.map((example) => ({ ...example, passes: "default<O3>" })), ...passTests];
  expect(passTests.length).toBeGreaterThan(100);
  for (const { name, ir, passes } of cases) {
    const native = optimizeNatively(ir, passes);
    for (const run of ["first", "second"]) {
      expect((await optimize(engine, ir, passes)).ir, `${name}, ${run} run`).toBe(native);
    }
  }
});
