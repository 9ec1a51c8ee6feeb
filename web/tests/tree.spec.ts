// The pass tree, and what selecting a step shows.

import { expect, identity, manyFunctions, test } from "./fixtures";

test("shows the nesting, and how much each step changed", async ({ play }) => {
  await play.open(identity("f") + identity("g"), "mem2reg,dce,dce");
  await expect(play.step("module: changed, 8 removed")).toHaveAttribute("aria-level", "1");
  await expect(play.step("function: changed, 8 removed")).toHaveAttribute("aria-level", "2");
  await expect(play.step(/^@g: changed, 4 removed/)).toHaveAttribute("aria-level", "3");
  await expect(play.step("mem2reg @g: changed, 3 removed, 1 modified")).toHaveAttribute("aria-level", "4");
  await expect(play.step("dce @g: changed, 1 removed")).toContainText("−1");
  await expect(play.step("dce @g: no change")).toHaveAttribute("aria-posinset", "3");
});

test("a key gives the output and the tree first, and the remarks once the typing pauses", async ({ play, page }) => {
  await page.clock.install();
  await play.open(identity("f"), "mem2reg");
  const remarks = page.getByRole("region", { name: "Remarks" }).getByRole("list");
  await expect(remarks).toContainText("%slot");
  await page.clock.pauseAt(Date.now() + 600_000);
  await play.ir.fill(identity("g").replaceAll("%slot", "%cell"));
  await page.clock.runFor(100);
  await expect(play.output).toContainText("define i32 @g");
  await expect(play.step(/^mem2reg @g/)).toHaveAccessibleName("mem2reg @g: changed, 3 removed");
  await expect(remarks).toHaveAttribute("data-stale", "true");
  await page.clock.resume();
  await expect(remarks).toContainText("%cell");
  await expect(play.step(/^mem2reg @g/)).toHaveAccessibleName(/3 removed, 1 modified$/);
});

test("shows the function, the module or the diff after the selected step", async ({ play }) => {
  await play.open(identity("f") + identity("g"), "mem2reg,dce");
  await play.step(/^mem2reg @f/).click();
  await expect(play.output).toContainText("mul i32 %x, 77");
  await expect(play.output).not.toContainText("define i32 @g");
  await play.button("Module").click();
  await expect(play.output).toContainText(/define i32 @f.*mul.*ret i32 %x.*define i32 @g.*alloca/);
  await play.button("Diff").click();
  await expect(play.output.locator(".cm-line.diff-removed")).toHaveCount(4);
  await expect(play.output.locator(".cm-line.diff-added")).toHaveText(["ret i32 %x"]);
});

test("keeps the selection while the pipeline is edited", async ({ play }) => {
  await play.open(identity("f"), "dce");
  await play.step(/^dce/).click();
  await play.pipeline.fill("mem2reg,dce");
  await expect(play.step(/^mem2reg/)).toBeVisible();
  await expect(play.step(/^dce/)).toHaveAttribute("aria-selected", "true");
});

test("shows the remarks and the printed text of the selected step", async ({ play, page }) => {
  const ir = "declare void @g(ptr)\ndefine void @f() {\n  %a = alloca i32\n  call void @g(ptr %a)\n  ret void\n}";
  await play.open(ir, "mem2reg,print<domtree>");
  const remarks = page.getByRole("region", { name: "Remarks" });
  await play.step(/^mem2reg/).click();
  await expect(remarks).toContainText(/missed.*%a/);
  await expect(remarks).not.toContainText("Dominator");
  await play.step(/^print<domtree>/).click();
  await expect(remarks).toContainText("Dominator");
  await expect(remarks).not.toContainText("missed");
});

test("says why a step was skipped", async ({ play, page }) => {
  await play.open(identity("f").replace(") {", ") noinline optnone {"), "mem2reg");
  await expect(play.tree).toContainText("optnone");
  await play.open(identity("f"), "asan");
  await expect(play.step(/^asan: skipped/)).toBeVisible();
  await expect(page.getByText("asan is not implemented")).toBeVisible();
});

test("works by keyboard", async ({ play }) => {
  await play.open(identity("f"), "mem2reg,dce");
  const selected = play.tree.getByRole("treeitem", { selected: true });
  await play.page.getByRole("checkbox", { name: "Changed only" }).press("Tab");
  await expect(play.tree).toBeFocused();
  await play.tree.press("End");
  await expect(selected).toContainText("dce");
  await play.tree.press("ArrowUp");
  await expect(play.output).toContainText("mul i32 %x, 77");
  await play.tree.press("ArrowLeft");
  await play.tree.press("ArrowLeft");
  await expect(selected).toHaveAttribute("aria-expanded", "false");
  await expect(play.step(/^dce/)).toHaveCount(0);
  await play.tree.press("ArrowRight");
  await play.tree.press("ArrowRight");
  await expect(selected).toContainText("mem2reg");
});

test("holds ten thousand steps with few of them in the DOM", async ({ play }) => {
  await play.open(manyFunctions(1000), `mem2reg${",dce".repeat(8)}`);
  await play.tree.press("End");
  await expect(play.step(/^dce @f999/).last()).toBeInViewport();
  await expect(play.output).toContainText("define i32 @f999");
  expect(await play.tree.getByRole("treeitem").count()).toBeLessThanOrEqual(300);
});

test("filters ten thousand steps by function, by pass and to what changed", async ({ play, page }) => {
  await play.open(manyFunctions(1000), `mem2reg${",dce".repeat(8)}`);
  const items = play.tree.getByRole("treeitem");
  const search = page.getByRole("searchbox", { name: "Find a pass or function" });
  await search.fill("700");
  await search.press("Enter");
  await page.getByRole("checkbox", { name: "Changed only" }).uncheck();
  await expect(items).toHaveCount(12);
  await page.getByRole("checkbox", { name: "Changed only" }).check();
  await expect(items).toHaveText([/module/, /function/, /@f700/, /mem2reg/, /dce/]);
  await search.fill("DCE");
  await expect(items).toHaveText([/module/, /function/, /@f700/, /dce/]);
  await play.button("Next change").click();
  await expect(play.output).toContainText("after dce on @f700");
  await expect(play.button("Next change")).toBeDisabled();
  await search.fill("gvn");
  await expect(play.tree).toContainText("No step matches");
});

test("steps through the changes by key and on the chart, and opens the way to them", async ({ play, page }) => {
  await play.open(identity("f") + identity("g"), "mem2reg,mem2reg,dce");
  const selected = play.tree.getByRole("treeitem", { selected: true });
  const chart = page.getByRole("slider", { name: "Instruction count" });
  await play.step(/^@g/).locator(".marker").click();
  await play.tree.press("Home");
  await play.tree.press("Shift+ArrowDown");
  await expect(chart).toHaveAttribute("aria-valuetext", "7 instructions after mem2reg on @f");
  await expect(selected).toHaveAttribute("title", /^[A-Z].*SSA.*\nmem2reg @f/);
  await play.tree.press("Shift+ArrowDown");
  await expect(selected).toHaveAccessibleName(/^dce @f/);
  await chart.press("ArrowRight");
  await expect(selected).toHaveAccessibleName(/^mem2reg @g: changed/);
  await chart.click(); // The middle one of five columns.
  await expect(selected).toHaveAccessibleName(/^dce @f/);
});
