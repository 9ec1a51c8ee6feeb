// Typing IR and pipelines: results, faults, completion and examples.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { commandWords } from "../compiler/options";
import { expect, identity, optimizeNatively, test } from "./fixtures";

test("opens on a working example, and every example changes its IR with no warning", async ({ play, page }) => {
  await page.goto(play.site);
  await expect(play.output).toContainText("phi");
  await page.getByRole("textbox", { name: "Source" }).getByText("return").hover();
  await expect(play.ir.locator(".lit").last()).toContainText("ret i32");
  const picker = page.getByRole("combobox", { name: "Examples" });
  const count = await picker.locator("option:not([hidden])").count();
  expect(count).toBeGreaterThan(3);
  for (let index = count; index > 0; index--) {
    await picker.selectOption({ index });
    await play.settled();
    await expect(page.locator(".notice")).toHaveCount(0);
    await expect(play.step(/^module: changed/)).toBeVisible();
  }
});

test("the examples and the lessons were compiled as the page would compile them", () => {
  const command = readFileSync(new URL("../examples/command.txt", import.meta.url), "utf8");
  expect(command.trim().split(" ")).toEqual(commandWords({ language: "c" }));
});

test("follows typing in both boxes", async ({ play }) => {
  await play.open(identity("f"), "mem2reg");
  await expect(play.output).toContainText("ret i32 %x");
  await expect(play.output).toContainText("mul i32 %x, 77");
  await play.pipeline.press("End");
  await play.pipeline.pressSequentially(",dce");
  await expect(play.output).not.toContainText("mul i32 %x, 77");
  await play.ir.fill(identity("renamed"));
  await expect(play.output).toContainText("define i32 @renamed");
});

test("gives the command's bytes for what clang emits", async ({ play }) => {
  const source = "int sum(int *a, int n) { int s = 0; while (n--) s += a[n]; return s; }";
  const flags = ["-S", "-emit-llvm", "-g", "-Xclang", "-disable-O0-optnone", "-xc", "-", "-o-"];
  const ir = execFileSync("clang-22", flags, { input: source, encoding: "utf8" });
  await play.open(ir, "mem2reg,lcssa");
  await expect(play.output).toContainText("phi");
  expect(await play.copied("Copy")).toBe(optimizeNatively(ir, "mem2reg,lcssa"));
  expect(await play.copied("Copy command")).toBe("opt -S -passes='mem2reg,lcssa'");
});

test("marks a fault in place and dims the last good result until it is mended", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  const opcode = play.output.locator(".tok-opcode").first();
  const vivid = await opcode.evaluate((element) => getComputedStyle(element).color);
  // Characters of two and four bytes come before the fault.
  await play.ir.fill(`; é 😀\n${identity("f").replace("ret i32 %value", "ret i32 %missing")}`);
  await expect(page.getByRole("alert")).toContainText(/Line 7.*%missing/);
  await expect(play.ir.locator(".cm-lintRange-error")).toHaveText("%missing");
  await expect(play.output).toContainText("ret i32 %x");
  await expect(opcode).not.toHaveCSS("color", vivid);
  await play.step(/^mem2reg/).click();
  await play.button("Diff").click();
  await expect(play.output).toContainText("alloca");

  await play.ir.fill(identity("f"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(opcode).toHaveCSS("color", vivid);
});

test("offers a corrected pipeline", async ({ play, page }) => {
  await play.open(identity("f"), "dce,mem2rag");
  await expect(play.pipeline.locator(".cm-lintRange-error")).toHaveText("mem2rag");
  await page.getByRole("button", { name: "Use dce,mem2reg" }).click();
  await expect(play.output).toContainText("ret i32 %x");
});

test("completes pass names, with summaries, and parameters", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.pipeline.press("End");
  await play.pipeline.pressSequentially(",mem2");
  const option = page.getByRole("option", { name: /^mem2reg/ });
  await expect(option.locator(".summary")).toContainText(/\w+ \w+/);
  await option.click();
  await expect(play.pipeline).toHaveText("dce,mem2reg");
  await play.pipeline.pressSequentially(",sroa<pre");
  await page.getByRole("option", { name: /^preserve-cfg/ }).click();
  await expect(play.pipeline).toContainText("dce,mem2reg,sroa<preserve-cfg");
});

test("completions that come after the focus has left stay closed", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,dc");
  await play.pipeline.press("End");
  await play.delayingEngine(async (waiting) => {
    await play.pipeline.press("e");
    await expect.poll(waiting).toContain('"complete"');
    await play.ir.focus();
  });
  await expect(play.output).toContainText("ret i32 %x");
  await play.ir.fill(identity("later"));
  await expect(play.output).toContainText("@later");
  await expect(page.getByRole("listbox")).toHaveCount(0);
});

test("keeps markup in names as text", async ({ play, page }) => {
  const name = '"<img src=x onerror=alert(1)></script>"';
  await play.open(identity(name), "mem2reg");
  await expect(play.tree).toContainText(name);
  await expect(play.output).toContainText(name);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
});
