// Whatever is pasted, opened or dropped.

import { readFile } from "node:fs/promises";
import type { Locator } from "@playwright/test";
import { expect, identity, optimizeNatively, test } from "./fixtures";

async function pasteOver(box: Locator, text: string) {
  await box.evaluate((_, copied) => navigator.clipboard.writeText(copied), text);
  await box.press("ControlOrMeta+a");
  await box.press("ControlOrMeta+v");
}

const report = `This is wrong:\n\n\`\`\`llvm\n${identity("bug")}\`\`\`\n\nRun \`opt -S -passes=mem2reg bug.ll\` to see.\n`;

test("a bug report fills in both texts, and the repair can be undone and redone", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await pasteOver(play.ir, report);
  await expect(play.pipeline).toHaveText("mem2reg");
  await expect(play.ir).toHaveText(/^define i32 @bug/);
  await expect(play.output).toContainText(/@bug.*ret i32 %x/);
  await expect(page.getByRole("status").getByRole("listitem")).toHaveText([/fences/, /text around/, /pipeline/]);

  await play.button("Undo").click();
  await expect(play.ir).toContainText("This is wrong:");
  await expect(play.pipeline).toHaveText("dce");
  await expect(page.getByRole("alert")).toContainText("Line 1");
  await play.button("Repair").click();
  await expect(play.ir).toHaveText(/^define i32 @bug/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a lit test gives its pipeline and keeps its text", async ({ play }) => {
  await play.open("", "dce");
  await play.ir.fill(`; RUN: opt < %s -passes=mem2reg -S | FileCheck %s\n${identity("lit")}`);
  await expect(play.pipeline).toHaveText("mem2reg");
  await expect(play.ir).toContainText("; RUN: opt < %s");
});

test("what is typed or linked is read with repairs, and rewritten only on request", async ({ play, page }) => {
  await play.open("%a = add i32 %x, 0", "instsimplify");
  await expect(play.output).toContainText("ret i32 %x");
  await expect(page.getByRole("status")).toContainText("Put the instructions in a function");
  await expect(play.ir).toHaveText("%a = add i32 %x, 0");
  await play.button("Apply to the text").click();
  await expect(play.ir).toContainText("define i32 @f(i32 %x)");
});

test("what cannot be repaired stays, with its cause", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await pasteOver(play.ir, "int twice(int x) { return 2 * x; }");
  await expect(page.getByRole("alert")).toContainText(/C source.*clang -S -emit-llvm/);
  await expect(play.ir).toHaveText("int twice(int x) { return 2 * x; }");
});

test("the pipeline box takes spaces and whole commands", async ({ play, page }) => {
  await play.open(identity("f"), "“mem2reg dce”");
  await expect(page.getByRole("contentinfo")).toContainText("-passes='mem2reg,dce'");
  await expect(page.locator(".notice")).toHaveCount(0);
  await pasteOver(play.pipeline, "$ opt -S \\\n  -passes=dce -magic a.ll");
  await expect(page.getByRole("contentinfo")).toContainText("-passes='dce'");
  await expect(page.getByRole("status")).toContainText("Ignored -magic");
});

test("opens a UTF-16 file, takes a dropped one, and downloads the output", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  const chooser = page.waitForEvent("filechooser");
  await play.button("Open…").click();
  const buffer = Buffer.from(`\uFEFF; é\r\n${identity("wide")}`, "utf16le");
  await (await chooser).setFiles({ name: "a.ll", mimeType: "text/plain", buffer });
  await expect(play.ir).toHaveText(/^; édefine i32 @wide/);
  await expect(page.locator(".notice")).toHaveCount(0);

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "report.md"));
    return transfer;
  }, report);
  await play.ir.dispatchEvent("drop", { dataTransfer });
  await expect(play.output).toContainText("@bug");
  await expect(play.ir).not.toContainText("@wide");

  const download = page.waitForEvent("download");
  await play.button("Download").click();
  expect(await readFile(await (await download).path(), "utf8")).toBe(optimizeNatively(identity("bug"), "mem2reg"));
  await page.goBack();
  await expect(play.output).toContainText("@wide");
});
