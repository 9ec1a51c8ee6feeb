// The worker's memory over many edits. WebAssembly never gives memory back, so each figure is the most so far.

import { readFileSync } from "node:fs";
import { expect, Playground } from "../tests/fixtures";
import { repository, test } from "../tests/hosts";
import { report, rounded } from "./figures";
import { outputShowing } from "./painted";

const reported = [1, 50, 100, 200, 300, 400, 500];

/** Goes before the worker's script, to get hold of the engine's memory. */
const spy = `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => (globalThis.engine = await instantiate(...args));
}`;

test("memory", async ({ page, host }) => {
  host.deliver = (response, body, path) => response.end(path.endsWith("/worker.js") ? spy + body : body);
  const ir = readFileSync(`${repository}web/tests/clang/fill.ll`, "utf8");
  const play = new Playground(page, host.url);
  await play.open(ir, "default<O2>");
  const [worker] = page.workers();
  const rows: Record<string, object> = {};
  for (let edit = 1; edit <= Math.max(...reported); edit++) {
    // Each edit brings a new name, type and constant, which a table that outlived a run would gather.
    await play.ir.fill(`${ir}\n@edit${edit} = global i${100 + edit} ${2n ** 90n + BigInt(edit)}`);
    await page.evaluate(outputShowing, `@edit${edit} `);
    if (!reported.includes(edit)) continue;
    const bytes = await worker?.evaluate<number>("engine.exports.mem.buffer.byteLength");
    rows[`edit ${edit}`] = { MB: rounded(Number(bytes) / 1e6) };
  }
  expect(page.workers()).toEqual([worker]);
  report("The worker's memory, under default<O2>", rows);
});
