// The worker's memory over many edits.

import { readFileSync } from "node:fs";
import { expect, Playground } from "../tests/fixtures";
import { repository, test } from "../tests/hosts";
import { report } from "./figures";
import { outputShowing } from "./painted";
import { megabytesOf, spyOnMemory } from "./worker-memory";

const reported = [1, 50, 100, 200, 300, 400, 500];

test("memory", async ({ page, host }) => {
  spyOnMemory(host);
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
    rows[`edit ${edit}`] = { MB: await megabytesOf(worker) };
  }
  expect(page.workers()).toEqual([worker]);
  report("The worker's memory, under default<O2>", rows);
});
