// One careless ":has" selector makes Chromium restyle the whole page at each key, which doubles the time to repaint.

import { expect, identity, test } from "./fixtures";

interface TraceEvent {
  name: string;
  args: { elementCount?: number };
}

test("a key does not restyle the pass tree", async ({ play, page, browser }) => {
  await play.open(`${identity("f")}@g = global i8 1`, "default<O2>");
  await expect(play.output).toContainText("global i8 1");
  await page.getByRole("checkbox", { name: "Changed only" }).uncheck();
  await play.ir.press("Control+End");
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await page.keyboard.press("2");
  await expect(play.output).toContainText("global i8 12");
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const restyled = events.flatMap(({ name, args }) => (name === "UpdateLayoutTree" ? (args.elementCount ?? []) : []));
  expect(restyled).not.toEqual([]);
  expect(Math.max(...restyled)).toBeLessThan((await play.tree.locator("*").count()) / 2);
});
