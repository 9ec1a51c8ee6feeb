// The address reproduces the experiment.

import { expect, identity, test } from "./fixtures";

test("an edited experiment reopens from its address, and typing adds no history", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  const entries = await page.evaluate(() => history.length);
  await play.ir.fill(`; a+b & c=d #100% é\n${identity("edited")}`);
  await play.pipeline.press("End");
  await play.pipeline.pressSequentially(",mem2reg");
  await expect(page).toHaveURL(/edited.*passes=dce%2Cmem2reg$/);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  expect(await play.copied("Copy link")).toBe(page.url());

  await page.reload();
  await expect(play.ir).toContainText("; a+b & c=d #100% é");
  await expect(play.output).toContainText(/@edited.*ret i32 %x/);
});

test("Back returns from an example to what was typed", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.ir.fill(identity("mine"));
  await page.getByRole("combobox", { name: "Examples" }).selectOption({ index: 1 });
  await expect(play.ir).not.toContainText("@mine");
  await page.goBack();
  await expect(play.output).toContainText("@mine");
  await expect(play.pipeline).toHaveText("dce");
});

test("a link may have CRLF line ends, no pipeline, or percent signs left bare", async ({ play, page }) => {
  await play.open(identity("f").replace("%value\n}", "%missing\n}").replaceAll("\n", "\r\n"), "dce");
  await expect(play.ir.locator(".cm-lintRange-error")).toHaveText("%missing");
  await page.goto(`${play.site}#ir=define i8 @bare(i8 %x) { ret i8 %x }`);
  await expect(play.output).toContainText("define i8 @bare(i8 %x)");
});
