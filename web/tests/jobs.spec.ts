// Jobs that must feel easy, done as a new user would do them, on what clang prints.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";

const clang = (name: string) => readFileSync(new URL(`clang/${name}.ll`, import.meta.url), "utf8");

async function pasteOver(box: Locator, text: string) {
  await box.evaluate((_, copied) => navigator.clipboard.writeText(copied), text);
  await box.press("ControlOrMeta+a");
  await box.press("ControlOrMeta+v");
}

test("teach SSA construction", async ({ play, page }) => {
  await page.goto(play.site);
  await pasteOver(play.ir, clang("locals"));
  await play.pipeline.fill("mem2reg");
  await expect(page.getByRole("status")).toContainText("@larger is marked optnone");
  await page.getByRole("button", { name: "optnone" }).click();
  await expect(play.output).toContainText("phi i32");

  const survivors = page.getByRole("region", { name: "Remarks" }).getByRole("listitem").filter({ hasText: "missed" });
  await expect(survivors).toHaveText([/stays in memory.*@report/, /stays in memory.*array/]);

  await play.button("Graph").click();
  await play.button("Dominators").click();
  await expect(play.output.getByRole("application").getByLabel(/, frontier$/)).toContainText("phi i32");

  await play.button("Undo the fix").click();
  await expect(play.step(/^mem2reg.*optnone/)).toBeVisible();
  await expect(page.getByRole("button", { name: "optnone" })).toBeEnabled();
});

test("show why licm needs loop-rotate", async ({ play, page }) => {
  const remarks = page.getByRole("region", { name: "Remarks" });
  await play.open(clang("fill"), "mem2reg,licm");
  await play.button("Remove optnone").click();
  await expect(remarks).toContainText("the sdiv may trap and is not sure to execute");
  await expect(page.getByText("try: mem2reg,loop-mssa(licm)")).toBeVisible();
  await expect(play.step(/^(loop-simplify|lcssa).*run implicitly/)).toHaveCount(2);

  await expect(page.getByText("A loop is not rotated")).toBeVisible();
  await play.button("Run loop-rotate first").click();
  await expect(play.pipeline).toHaveText("mem2reg,loop-rotate,licm");
  await play.step(/^licm.*1 moved/).click();
  await expect(remarks).toContainText("hoisted");
  await expect(remarks).not.toContainText("may trap");
});

test("find which -O2 pass removed a null check", async ({ play, page }) => {
  const flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
  const input = "int first(int *p) { int n = *p; if (!p) return -1; return n; }";
  await page.goto(play.site);
  await pasteOver(play.ir, execFileSync("clang-22", flags, { input, encoding: "utf8" }));
  await play.button("O2").click();
  await expect(play.step(/^sroa/).first()).toBeVisible();
  await play.settled();
  await expect(play.output).not.toContainText("icmp");

  await expect(play.output).toContainText("Click an instruction for its history");
  await play.ir.locator(".cm-line", { hasText: "icmp" }).click();
  const history = page.getByRole("region", { name: "History" });
  await expect(history.getByRole("status")).toHaveText("Deleted by early-cse.");
  await history.getByRole("button", { name: /^early-cse/ }).click();
  await expect(play.output.locator(".followed.diff-removed")).toContainText("icmp ne ptr %0, null");
});

test("compare two pass orders", async ({ play, page }) => {
  await page.goto(play.site);
  await pasteOver(play.ir, clang("fill"));
  await play.button("Remove optnone").click();
  await play.pipeline.fill("mem2reg,loop-mssa(licm,loop-rotate)");
  await play.button("Compare").click();
  await page.getByRole("textbox", { name: "Pipeline B" }).fill("mem2reg,loop-mssa(loop-rotate,licm)");

  // The division leaves the loop only in B. That renumbers what follows, which is no part of the difference.
  const difference = page.getByRole("region", { name: "Difference" });
  await expect(difference.locator(".cm-line.diff-moved")).toHaveText([/sdiv/]);
  await expect(difference.locator(".cm-line:is(.diff-added, .diff-removed)")).toHaveCount(0);
  await expect(difference).toContainText(/A (\d+) instructions.*B \1 instructions/);
});

test("reproduce a bug report", async ({ play, page }) => {
  // The function alone, as people quote it, with its attributes and metadata left dangling.
  const quoted = /^define.*?^}$/ms.exec(clang("fill"))?.[0];
  const command = "$ opt -S -passes='sroa,loop-mssa(loop-rotate,licm)' fill.ll";
  await page.goto(play.site);
  await pasteOver(
    play.ir,
    `The division moves:\n\n\`\`\`console\n$ cat fill.ll\n${quoted}\n${command}\n\`\`\`\n\nIs that safe?\n`,
  );
  await expect(play.pipeline).toHaveText("sroa,loop-mssa(loop-rotate,licm)");
  await expect(play.output).toContainText("define dso_local void @fill");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.getByRole("searchbox", { name: "Find a pass or function" }).fill("licm");
  await play.button("Next change").click();
  await expect(page.getByRole("region", { name: "Remarks" })).toContainText("hoisted");
  expect(await play.copied("Copy command")).toBe("opt -S -passes='sroa,loop-mssa(loop-rotate,licm)'");
});
