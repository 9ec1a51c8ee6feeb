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

test("of a report's modules and commands the likeliest run, and the others are one click away", async ({ play }) => {
  const output = "define i32 @bug(i32 %x) {\n  ret i32 123\n}\n";
  await play.open(identity("f"), "dce");
  await pasteOver(
    play.ir,
    `With opt -O2 this:\n${identity("bug")}becomes this:\n${output}\n$ opt -passes=sroa -mtriple=aarch64 a.ll; echo $?\n`,
  );
  await expect(play.pipeline).toHaveText("-passes=sroa -mtriple=aarch64");
  await expect(play.output).toContainText(/aarch64.*mul i32 %x, 77/);

  await play.button("Use @bug at line 10").click();
  await expect(play.output).toContainText("ret i32 123");
  await play.button("Use default<O2>").click();
  await expect(play.pipeline).toHaveText("default<O2>");
  await play.button("Use the first choice").click();
  await expect(play.ir).toContainText("alloca");
  await play.button("Undo").click();
  await expect(play.ir).toContainText("becomes this:");
  await expect(play.pipeline).toHaveText("dce");
});

test("Alive2's output, and syntax that is older or newer than LLVM 22, is read", async ({ play }) => {
  const twice = (operation: string) => `define i8 @twice(i8 %a) {\n#0:\n  %#1 = ${operation}\n  ret i8 %#1\n}\n`;
  await play.open(identity("f"), "dce");
  for (const [pasted, shown] of [
    [`${twice("add i8 %a, %a")}=>\n${twice("shl i8 %a, 2")}Transformation doesn't verify!`, /@src.*@tgt/],
    ["Run this:\ndefine void @&#8203;inc(i8* sret %a, i8 %b) #-1 {\n  ret void\n}", /@inc\(ptr sret\(i8\) %a, i8 %b/],
    ["define float @g(ptr dead_on_return(4) %p) {\n  ret float f0x3F800000\n}", /@g\(ptr %p\).*float 1\.0/],
  ] as const) {
    await pasteOver(play.ir, pasted);
    await expect(play.output).toContainText(shown);
  }
});

test("the pipeline box sees through a shell's syntax and a crash trace", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  for (const [typed, passes] of [
    ["(opt -passes=gvn)", "gvn"],
    ["-passes=adce<a.ll", "adce"],
    ["> opt -passes=bdce", "bdce"],
    ["# opt -passes=sroa", "sroa"],
    ["sroa;gvn", "sroa,gvn"],
    ['2. Running pass "function(dce)" on module "a.ll"', "function(dce)"],
  ] as const) {
    await pasteOver(play.pipeline, typed);
    await expect(page.getByRole("contentinfo")).toContainText(`-passes='${passes}'`);
  }
});

test("an error shows beside the list of completions", async ({ play, page }) => {
  await play.open(identity("f"), "");
  await play.pipeline.pressSequentially("cse");
  const [fault, list] = [page.getByRole("alert"), page.getByRole("listbox")];
  await expect(fault).toContainText("Use early-cse");
  await expect(list).toBeVisible();
  await expect(fault).toHaveCSS("opacity", "1");
  const [above, below] = [await fault.boundingBox(), await list.boundingBox()];
  expect(below?.y).toBeGreaterThanOrEqual((above?.y ?? NaN) + (above?.height ?? NaN));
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
  await expect(page.getByRole("status")).toContainText("no flag -magic");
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
