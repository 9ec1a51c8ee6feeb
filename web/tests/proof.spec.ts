// The Proof view, in the page and in embeds.

import type { Locator, Page } from "@playwright/test";
import { expect, identity, optplay, Playground } from "./fixtures";
import { embed, fragment, test } from "./hosts";

function pair(source: string, target: string): string {
  const body = (name: string, text: string) =>
    `define i32 @${name}(i32 %x, i32 %y, i32 %z) {\n  ${text}\n  ret i32 %r\n}\n`;
  return body("src", source) + body("tgt", target);
}

const right = pair("%r = mul i32 %x, 8", "%r = shl i32 %x, 3");
const wrong = pair("%c = icmp eq i32 %x, 123456\n  %r = zext i1 %c to i32", "%r = and i32 %x, 0");
const hard = pair("%q = udiv i32 %x, %y\n  %r = udiv i32 %q, %z", "%q = udiv i32 %x, %z\n  %r = udiv i32 %q, %y");

const proof = (scope: Page | Locator) => scope.getByRole("region", { name: "Proof" });

async function paste(play: Playground, text: string) {
  await play.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await play.ir.press("ControlOrMeta+a");
  await play.ir.press("ControlOrMeta+v");
}

test("a pasted pair opens its proof, which other modules do not have", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await expect(play.button("Proof")).toHaveCount(0);
  await paste(play, wrong);
  await expect(proof(page)).toContainText("Wrong: @tgt returns another value, given i32 %x = 123456");
  await expect(proof(page).getByRole("row", { name: /icmp eq/ })).toContainText("true");
  await expect(proof(page).getByRole("table", { name: "@tgt: returns 0" })).toContainText("and i32 %x, 0");

  const twice = (operation: string) => `define i8 @twice(i8 %a) {\n#0:\n  %#1 = ${operation}\n  ret i8 %#1\n}\n`;
  await paste(play, `${twice("add i8 %a, %a")}=>\n${twice("shl i8 %a, 1")}Transformation seems to be correct!`);
  await expect(proof(page)).toContainText("Proved: @tgt may replace @src at i8");

  await paste(play, identity("g"));
  await expect(play.output).toContainText("define i32 @g");
  await expect(play.button("Proof")).toHaveCount(0);
});

test("a verdict is of the text as it stands, whatever the pipeline", async ({ play, page }) => {
  await play.open(right, "");
  await expect(proof(page)).toContainText("Proved");
  await play.delayingEngine(async () => {
    await play.ir.fill(wrong);
    await expect(play.output).toHaveAttribute("data-stale", "true");
  });
  await expect(proof(page)).toContainText("Wrong");
  await play.pipeline.fill("nonesuch");
  await play.settled();
  await expect(play.output).toHaveAttribute("data-stale", "false");

  await play.ir.fill(wrong.replace("icmp", "icpm"));
  await expect(play.output).toContainText("Mend the IR");
  await expect(play.output).toHaveAttribute("data-stale", "true");
  await play.ir.fill(wrong.replace("@tgt(", "@tgt(i8 %more, "));
  await expect(proof(page).getByRole("alert")).toContainText("Line 1: @src has the type");
});

test("a long proof can be stopped, and an edit ends it", async ({ play, page }) => {
  await play.open(hard, "");
  await play.output.getByRole("button", { name: "Stop" }).click();
  await expect(play.output).toContainText("Stopped before this view was made.");
  await play.output.getByRole("button", { name: "Run again" }).click();
  await expect(play.output).toContainText("Proving…");
  await play.ir.fill(right);
  await expect(proof(page)).toContainText("Proved");
  await expect(play.output).toHaveAttribute("data-stale", "false");
});

test("a link keeps the view, and the command makes such a link", async ({ play, page, site }) => {
  await play.open(right, "dce");
  await play.button("Proof").click();
  const link = await play.copied("Copy link");
  await page.goto(optplay(["link", `-base=${site}`], wrong).trim());
  await expect(proof(page)).toContainText("Wrong");
  await page.goto(link);
  await expect(proof(page)).toContainText("Proved");
});

test("an embed shows a proof, follows edits, and leads to the same view", async ({ page, host, docs }) => {
  await page.goto(
    docs.publish(`<script defer src="${host.url}embed.js"></script>${embed(wrong, 'view="proof" reveal')}`),
  );
  await page.getByRole("button", { name: "Reveal the answer" }).click();
  await expect(proof(page).getByRole("row", { name: /icmp eq/ })).toContainText("true");
  await page.getByRole("textbox", { name: "IR" }).fill(right);
  await expect(proof(page)).toContainText("Proved");

  const [tab] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link").click()]);
  await expect(new Playground(tab, host.url).output).toContainText("Proved");

  await page.locator("opt-play").evaluate((element) => element.removeAttribute("view"));
  await expect(page.getByRole("textbox", { name: "Result" })).toContainText("123456");
  await page.getByRole("button", { name: "Proof" }).click();
  await expect(proof(page)).toContainText("Wrong");

  await page.goto(`${host.url}embed.html${fragment({ ir: right, passes: "", view: "proof" })}`);
  await expect(proof(page)).toContainText("Proved");
});
