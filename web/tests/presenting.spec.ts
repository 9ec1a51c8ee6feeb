// Presenting mode, for a lesson and for any experiment.

import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { expect, identity, manyFunctions, optplay, test } from "./fixtures";
import { look, untilStill } from "./legibility";

const typeSize = (text: Locator) => text.evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));

test("a lesson is presented by a clicker, each result hidden until asked for", async ({ play, page }) => {
  const bar = page.getByRole("region", { name: "Presenting" });
  const curtain = page.getByRole("region", { name: "Hidden result" });
  await page.goto(`${play.site}?lesson=sroa`);
  await expect(play.output).toContainText("stays in memory");
  const usualSize = await typeSize(play.ir);
  await play.button("Present").click();
  await expect(bar).toContainText("1 of 3mem2reg gives up");
  expect(await typeSize(play.ir)).toBeGreaterThan(usualSize * 1.1);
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

const chain = Array.from({ length: 12 }, (_, i) => `  br label %b${i}\nb${i}:\n`).join("");
const fence = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``;
const ownLesson = [
  "# Slides",
  "An opening word.",
  fence("llvm", manyFunctions(12) + identity("tall").replace("  %value", `${chain}  %value`)),
  fence("step", "passes: mem2reg\nselect: mem2reg on @f7\nview: module"),
  fence("step", "passes: mem2reg\nselect: mem2reg on @tall\nview: graph/dominators/%b3"),
  fence("step", "passes: dce,mem2reg\nselect: mem2reg on @f1\nview: steps"),
  fence("step", "passes: function(mem2reg,dce)\ncompare: function(mem2reg),function(dce)"),
  "## Which stays?",
  "- the store\n- the product",
  fence("llvm", "%asked = mul i32 %x, 77"),
  "### Answer",
  "Neither of them.",
].join("\n\n");

test("at 1920 by 1080, each slide shows what it talks about in legible type", async ({ play, page }) => {
  const bar = page.getByRole("region", { name: "Presenting" });
  const seen = async () => {
    await untilStill(page);
    const { smallest, clipped, text } = await look(page);
    expect(smallest.size, smallest.text).toBeGreaterThanOrEqual(18);
    expect(clipped).toEqual([]);
    return text;
  };
  const next = async (...buttons: string[]) => {
    for (const name of buttons) await play.button(name).click();
    return seen();
  };
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(optplay(["link", "-base", play.site], ownLesson).trim());
  await expect(play.output).toContainText("after mem2reg on @f7");

  const ofFunction = await next("Present", "Show result");
  expect([ofFunction.ir, ofFunction.output]).toEqual([
    expect.stringContaining("@f7("),
    expect.stringContaining("@f7("),
  ]);
  await bar.getByRole("checkbox", { name: "Text" }).check();
  expect((await seen()).rest).toContain("An opening word.");
  await bar.getByRole("checkbox", { name: "Text" }).uncheck();

  expect((await next("Next", "Show result")).output).toContain("%b3chosen");
  await page.keyboard.press("PageDown");
  expect((await seen()).output).toContain("ret i32");

  await next("Next", "Show result");
  await page.keyboard.press("PageDown");
  await expect(play.output.getByRole("slider")).toHaveValue("2");

  await next("Next", "Show result");
  await expect(page.getByRole("tree")).toHaveCount(2);

  expect((await next("Next")).curtain).toBe("the storethe product%asked = mul i32 %x, 77\n");
  await expect(bar).toContainText("5 of 5Which stays?");
  expect((await next("Show result")).curtain).toContain("Neither of them.");

  await page.keyboard.press("Escape");
  await play.button("Close the lessons").click();
  await play.button("Compare").click();
  await play
    .step(/^mem2reg/)
    .nth(9)
    .click();
  expect((await next("Present")).curtain).toMatch(/What will mem2reg on @f9 do.*@f9\(i32 %x\) \{ {2}%slot = alloca/);
});
