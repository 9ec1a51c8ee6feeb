// Finding a pass, a function, and what became of an instruction's copies.

import { expect, identity, optplay, type Playground, test } from "./fixtures";
import { fragment } from "./hosts";

const nullCheck = `define internal i32 @helper(ptr %p) {
  %isNull = icmp eq ptr %p, null
  %r = select i1 %isNull, i32 -1, i32 7
  ret i32 %r
}
define i32 @sure(ptr nonnull %p) {
  %r = call i32 @helper(ptr %p)
  ret i32 %r
}
define i32 @unsure(ptr %p) {
  %r = call i32 @helper(ptr %p)
  ret i32 %r
}
`;

const two = identity("_ZN3geo4AreaEi") + identity("perimeter");
const searchBox = ({ page }: Playground) => page.getByRole("searchbox", { name: "Find a pass or function" });

test("a history follows every copy", async ({ play, page }) => {
  await play.open(nullCheck, "cgscc(inline,function(instcombine))");
  await play.ir.locator(".cm-line", { hasText: "icmp" }).click();
  const history = page.getByRole("region", { name: "History" });
  await expect(history.getByRole("status")).toHaveText("It was deleted in @sure, kept in @unsure.");
  await expect(play.output.locator(".cm-line.followed")).toContainText("icmp eq");
  await play.button("kept in @unsure").click();
  await expect(history).toContainText("copied it into @unsure");
  await expect(history.getByRole("status")).toHaveText("It is in the output.");
  expect(optplay(["why", "-", "-O2", "@helper", "%isNull"], nullCheck)).toContain("deleted in @sure, kept in @unsure");
});

test("one box finds passes and functions by any part of a name", async ({ play }) => {
  await play.open(two, "mem2reg,dce");
  const items = play.tree.getByRole("treeitem");
  await searchBox(play).fill("2RE");
  await expect(items).toHaveText([/module/, /function/, /Area/, /mem2reg/, /perimeter/, /mem2reg/]);
  await searchBox(play).fill("area");
  await expect(items).toHaveText([/module/, /function/, /Area/, /mem2reg/, /dce/]);
  await searchBox(play).fill("dce rime");
  await expect(items).toHaveText([/module/, /function/, /perimeter/, /dce/]);
  await searchBox(play).press("Enter");
  await expect(searchBox(play)).toHaveValue("dce");
  await expect(play.button("@perimeter")).toHaveAttribute("aria-pressed", "true");
  await expect(items).toHaveText([/module/, /function/, /perimeter/, /dce/]);
});

test("a chosen function narrows the diff and the remarks, which name their function at the root", async ({
  play,
  page,
}) => {
  await play.open(two, "mem2reg,dce");
  const remarks = page.getByRole("region", { name: "Remarks" });
  await play.button("Diff").click();
  await expect(remarks).toContainText(/mem2reg @_ZN3geo4AreaEi: .*mem2reg @perimeter: /);
  await searchBox(play).fill("rime");
  await play.button("@perimeter").click();
  await expect(play.output).toContainText("Only @perimeter is shown.");
  await expect(play.output).not.toContainText("Area");
  await play.output.locator(".cm-line", { hasText: "mul" }).click();
  await expect(page.getByRole("region", { name: "History" })).toContainText("The input has it in @perimeter");

  await play.button("@perimeter").click();
  await expect(play.output).toContainText("define i32 @_ZN3geo4AreaEi");
  await play.step(/^mem2reg @perimeter/).click();
  await expect(remarks).not.toContainText("@perimeter");
});

test("a large tree opens on what changed, but finds and links to what did not", async ({ play, page }) => {
  await play.open(two, "default<O2>");
  const changedOnly = page.getByRole("checkbox", { name: "Changed only" });
  const idle = play.step(/: (no change|skipped)/);
  await expect(changedOnly).toBeChecked();
  await expect(play.step(/^sroa.* @perimeter: changed/)).toBeInViewport();
  await expect(idle).toHaveCount(0);
  await searchBox(play).fill("gvn");
  await expect(play.step(/^gvn.* @perimeter: no change/)).toBeVisible();
  await searchBox(play).fill("");
  await changedOnly.uncheck();
  await expect(idle.first()).toBeVisible();

  const linked = { ir: two, passes: "default<O2>", step: { name: "adce", unit: "@perimeter" } };
  await page.goto("about:blank");
  await page.goto(play.site + fragment(linked));
  await expect(play.step(/^adce @perimeter: no change/)).toHaveAttribute("aria-selected", "true");
});

test("a link and a draft hold the search and the chosen function", async ({ play, page }) => {
  await play.open(two, "mem2reg");
  await play.pipeline.fill("mem2reg,dce,dce");
  await expect(play.step(/^dce @perimeter: changed/)).toBeVisible();
  await play.button("Diff").click();
  await searchBox(play).fill("dce rime");
  await searchBox(play).press("Enter");
  for (const address of [await play.copied("Copy link"), play.site]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(searchBox(play)).toHaveValue("dce");
    await expect(play.output).toContainText("Only @perimeter is shown.");
  }
});
