// Presenting mode, for a lesson and for any experiment.

import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { expect, identity, test } from "./fixtures";

const typeSize = (text: Locator) => text.evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));

test("a lesson is presented by a clicker, each result hidden until asked for", async ({ play, page }) => {
  const bar = page.getByRole("region", { name: "Presenting" });
  const curtain = page.getByRole("region", { name: "Hidden result" });
  await page.goto(`${play.site}?lesson=sroa`);
  await expect(play.output).toContainText("stays in memory");
  const usualSize = await typeSize(play.ir);
  await play.button("Present").click();
  await expect(bar).toContainText("1 of 3mem2reg gives up");
  expect(await typeSize(play.ir)).toBeGreaterThan(usualSize * 1.3);
  await expect(play.output).toBeHidden();
  await expect(play.tree).toBeHidden();

  await page.keyboard.press("Space");
  await expect(play.output).toBeVisible();
  await play.ir.focus();
  await page.keyboard.press("ArrowRight");
  await expect(bar).toContainText("1 of 3");
  await page.keyboard.press("PageDown");
  await expect(play.pipeline).toHaveText("mem2reg,sroa");
  await expect(play.output).toBeHidden();
  await page.keyboard.press("PageDown");
  await page.keyboard.press("PageDown");
  await expect(curtain).toContainText("How much of the array can still be promoted?");
  await expect(bar).toContainText("3 of 3Try it");
  const asked = await play.ir.innerText();
  await page.keyboard.press("PageDown");
  await expect(play.output).toBeVisible();
  await expect(play.ir).not.toHaveText(asked, { useInnerText: true });
  await page.keyboard.press("PageUp");
  await expect(bar).toContainText("3 of 3Try it");
  await expect(play.ir).toHaveText(asked, { useInnerText: true });
  await page.keyboard.press("PageUp");
  await expect(bar).toContainText("2 of 3");
  await expect(play.output).toContainText("bytes 0 to 3");

  await page.keyboard.press("Escape");
  await expect(bar).toBeHidden();
  await expect(play.button("Present")).toBeFocused();
  expect(await typeSize(play.ir)).toBe(usualSize);
});

test("an experiment is presented change by change, each after the IR that it is given", async ({ play, page }) => {
  const bar = page.getByRole("region", { name: "Presenting" });
  const before = page.getByRole("region", { name: "Hidden result" });
  await play.open(identity("f"), "mem2reg,verify,dce");
  await play.button("Present").click();
  await expect(bar).toContainText("1 of 2mem2reg on @f");
  await expect(before).toContainText("alloca");
  await page.keyboard.press("ArrowRight");
  await expect(play.output).toContainText("%slot is now an SSA value");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.press("ArrowDown");
  await expect(bar).toContainText("2 of 2dce on @f");
  await expect(before).not.toContainText("alloca");
  await expect(before).toContainText("%unused = mul");

  await bar.getByRole("checkbox", { name: "Hide results" }).uncheck();
  await page.keyboard.press("ArrowLeft");
  await expect(bar).toContainText("1 of 2");
  await expect(play.output).toBeVisible();
});
