// Two pipelines on one IR.

import { expect, test } from "./fixtures";

const ir = `define i32 @f(i1 %0, i32 %1) {
  %3 = alloca i32
  store i32 0, ptr %3
  br i1 %0, label %4, label %6
4:
  %5 = call i32 @g()
  br label %6
6:
  %7 = load i32, ptr %3
  %8 = add i32 %1, %7
  %9 = mul i32 %8, %8
  %10 = xor i32 %9, 5
  %11 = sub i32 %10, %1
  ret i32 %11
}
declare i32 @g()
`;

test("shows the difference without renumbering, and a link holds it", async ({ play, page }) => {
  await play.open(ir, "instsimplify,mem2reg");
  await play.button("Compare").click();
  const second = page.getByRole("textbox", { name: "Pipeline B" });
  const difference = page.getByRole("region", { name: "Difference" });
  await expect(second).toBeFocused();
  await expect(difference).toContainText("The results are the same");

  await second.fill("mem2reg,instsimplify");
  const showsTheOneAdd = async () => {
    await expect(difference).toContainText(/A 8 instructions.*B 7 instructions.*B leaves 1 fewer/);
    // The three instructions after the mul have other numbers, and are no part of the difference.
    await expect(difference.locator(".cm-line.diff-removed")).toHaveText([/%6 = add i32 %1, 0/, /%7 = mul i32 %6, %6/]);
    await expect(difference.locator(".cm-line.diff-added")).toHaveText([/%6 = mul i32 %1, %1/]);
  };
  await showsTheOneAdd();

  const treeOfB = page.getByRole("tree", { name: "Passes of B" });
  await treeOfB.getByRole("treeitem", { name: /instsimplify/ }).click();
  await expect(play.output).toContainText("replaced %6 by %1");
  await play.button("Difference").click();

  for (const address of [await play.copied("Copy link"), play.site]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(second).toHaveText("mem2reg,instsimplify");
    await showsTheOneAdd();
  }
});

test("both pipelines follow the IR, and a fault or closing loses nothing", async ({ play, page }) => {
  await play.open(ir, "mem2reg");
  await play.button("Compare").click();
  const second = page.getByRole("textbox", { name: "Pipeline B" });
  const difference = page.getByRole("region", { name: "Difference" });
  await second.fill("-mem2reg -instsimplify");
  await expect(difference).toContainText("B leaves 1 fewer");
  await play.ir.fill(ir.replace("store i32 0", "store i32 7"));
  await expect(difference).toContainText("The results are the same");

  // A step that is off is off in one pipeline only.
  await play.ir.fill(ir);
  await expect(difference).toContainText("B leaves 1 fewer");
  const treeOfB = page.getByRole("tree", { name: "Passes of B" });
  await treeOfB.getByRole("treeitem", { name: /mem2reg/ }).click();
  await page.keyboard.press("Delete");
  await play.button("Difference").click();
  await expect(difference).toContainText(/A 8 instructions.*B 11 instructions/);

  await second.fill("sroa,gvm,dce");
  await expect(page.getByRole("alert")).toContainText("unknown pass 'gvm'");
  await expect(difference).toHaveAttribute("data-stale", "true");
  await play.button("Compare").click();
  await expect(play.output).toContainText("add i32 %1, 0");
  await play.button("Compare").click();
  await expect(second).toHaveText("sroa,gvm,dce");
});
