// On a small phone, an answer is brought into view.

import { expect, identity, manyFunctions, test } from "./fixtures";
import { fragment } from "./hosts";

test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

test("a history and a step's output come into view", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,dce");
  await play.ir.locator(".cm-line", { hasText: "mul" }).tap();
  await expect(page.getByText("Deleted by dce.")).toBeInViewport({ ratio: 1 });
  await play.button("Close the history").tap();
  await page.evaluate(() => scrollTo(0, 0));
  await play.step(/^mem2reg/).tap();
  await expect(play.output.locator(".cm-line", { hasText: "define" })).toBeInViewport();
  await expect(play.step(/^mem2reg/)).toBeInViewport();
});

test("a notice comes into view, and the caret stays there", async ({ play }) => {
  await play.open(identity("f").replace(") {", ") noinline optnone {"), "");
  await play.pipeline.tap();
  await play.pipeline.pressSequentially("mem2reg ");
  await expect(play.button("Remove optnone")).toBeInViewport({ ratio: 1 });
  await expect(play.pipeline).toBeInViewport();
});

test("a comparison's difference is in view while the second pipeline is typed", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  await play.button("Compare").tap();
  const second = page.getByRole("textbox", { name: "Pipeline B" });
  await second.fill("mem2reg,dce,dce");
  await expect(page.locator(".difference .cm-line.diff-removed")).toBeInViewport();
  await expect(second).toBeInViewport();
});

test("a frame shows several lines of each text, and the pipeline on one", async ({ play, page }) => {
  await page.setViewportSize({ width: 320, height: 420 });
  await page.goto(`${play.site}embed.html${fragment({ ir: manyFunctions(5), passes: "mem2reg,instcombine" })}`);
  for (const name of ["IR", "Result"]) {
    await expect(page.getByRole("textbox", { name }).locator(".cm-line").nth(4)).toBeInViewport();
  }
  expect((await play.pipeline.boundingBox())?.height).toBeLessThan(30);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});
