// What release 0.1.0 wrote must open whole. Its page and its command made the fixture, which is never changed.

import { readFileSync } from "node:fs";
import { expect, type Playground } from "./fixtures";
import { test } from "./hosts";

const fixture = readFileSync(new URL("released-0.1.0.json", import.meta.url), "utf8");
const releasedAt = (site: string) => JSON.parse(fixture.replaceAll("https://play.example/", site));

async function expectWhole(play: Playground) {
  const { page } = play;
  await expect(play.ir).toContainText("; a < b & é");
  await expect(play.pipeline.first()).toHaveText("mem2reg,dce,rules");
  await expect(page.getByRole("textbox", { name: "Pipeline B" })).toHaveText("sroa");
  await expect(page.getByRole("textbox", { name: "Rules" })).toContainText("rule mul-to-shift");
  await expect(page.getByText("Switched off: dce")).toBeVisible();
  await expect(page.getByRole("button", { name: "Options (1 on)" }).first()).toBeVisible();
  await play.button("Output of A").click();
  await expect(play.output).toContainText("after rules on @second");
  await expect(play.output.locator(".cm-line.diff-added")).toContainText("shl");
}

test("its links open", async ({ play, page }) => {
  const { link, commandLink } = releasedAt(play.site);
  await page.goto(link);
  await expectWhole(play);
  await page.goto(commandLink);
  await expect(play.ir).toContainText("@scripted");
  await expect(page.getByRole("region", { name: "Difference" })).toContainText("alloca");
});

test("its draft becomes the first recent experiment, once", async ({ play, page }) => {
  await page.goto(`${play.site}licenses.txt`);
  await page.evaluate((items) => void Object.assign(localStorage, items), releasedAt(play.site).localStorage);
  await page.goto(play.site);
  await expectWhole(play);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await play.open("", "dce");
  await page.reload();
  await play.button("Recent").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    /^@first, @second mem2reg,dce,rules against sroa/,
  ]);
});

test("its history entries open", async ({ play, page }) => {
  await page.addInitScript((state) => history.replaceState(state, ""), releasedAt(play.site).historyState);
  await page.goto(play.site);
  await expectWhole(play);
});

test("its Markdown pastes back with the rules, which Undo takes away", async ({ play, page }) => {
  await play.open("", "dce");
  await play.ir.fill(releasedAt(play.site).markdown);
  await expect(page.getByRole("textbox", { name: "Rules" })).toContainText("rule mul-to-shift");
  await expect(play.output).toContainText("%scaled = shl i32 %x, 3");
  await play.button("Undo").click();
  await expect(page.getByRole("textbox", { name: "Rules" })).toBeHidden();
});

test("its embed and iframe markup run", async ({ page, host, docs }) => {
  const { embed, frame } = releasedAt(host.url);
  await page.goto(docs.publish(embed + frame));
  await expect(page.getByRole("textbox", { name: "IR" })).toContainText("; a < b & é");
  await expect(page.getByRole("textbox", { name: "Result" })).toContainText(/@second.*mul i32 %x, 8/);
  const framed = page.frameLocator("iframe");
  await expect(framed.locator("option:checked")).toHaveText("mem2reg on @second");
  await expect(framed.locator(".cm-line.diff-removed").first()).toContainText("alloca");
});
