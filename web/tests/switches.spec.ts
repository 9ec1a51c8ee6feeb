// Switching steps off, spelling a preset out, and the options of the Passes pane.

import { expect, identity, optplay, test } from "./fixtures";

test("a step is switched off and on, and a link and the command follow", async ({ play, page }) => {
  await play.open(identity("f") + identity("g"), "mem2reg,dce");
  await play
    .step(/^mem2reg @f/)
    .getByRole("button", { name: "Switch off mem2reg" })
    .click();
  await expect(play.step(/^mem2reg @.: switched off/)).toHaveCount(2);
  await expect(page.getByRole("status")).toContainText("8 instructions, 6 more than with all on");
  await expect(play.pipeline).toHaveText("mem2reg,dce");
  expect(await play.copied("Copy command")).toBe("opt -S -passes='function(dce)'");

  await expect(page).toHaveURL(/#v1=/);
  await expect.poll(() => optplay(["link", "-d", page.url()])).toContain("-passes='function(dce)'");
  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(play.step("mem2reg @f: switched off")).toHaveAttribute("aria-selected", "true");
  await play.tree.press("Delete");
  await expect(play.step(/^mem2reg @g: changed/)).toBeVisible();
  await expect(page.getByRole("status")).toHaveCount(0);
});

test("a preset expands to text that does the same", async ({ play }) => {
  await play.open(identity("f"), "-O2");
  await play.button("Expand").click();
  await expect(play.pipeline).toContainText("function<eager-inv>(mem2reg,instcombine");
  await expect(play.button("Expand")).toHaveCount(0);
  await expect(play.step("module: changed, 4 removed, 1 modified")).toHaveCount(1);
  await play.pipeline.press("ControlOrMeta+z");
  await expect(play.pipeline).toHaveText("-O2");
});

test("the options show and check the analyses", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,require<domtree>,invalidate<all>");
  await expect(play.tree).not.toContainText("computed");
  await play.button("Options").click();
  await page.getByRole("checkbox", { name: "Show analyses" }).check();
  await page.getByRole("checkbox", { name: "Check what passes preserve" }).check();
  await page.keyboard.press("Escape");
  await expect(play.button("Options (2 on)")).toBeFocused();
  await expect(play.step(/^mem2reg.*computed domtree, kept domtree/)).toBeVisible();
  await expect(play.tree.locator(".analyses b")).toHaveText(["computed", "kept", "reused", "dropped"]);
  await expect(page.getByRole("contentinfo")).toContainText("-verify-analysis-invalidation");
});

test("each pass is run before and after, and a link holds the switch", async ({ play, page }) => {
  const unknown = "declare void @far()\ndefine void @g() {\n  %unused = alloca i8\n  call void @far()\n  ret void\n}\n";
  await play.open(identity("f") + unknown, "mem2reg");
  await expect(play.tree.locator(".check-mark")).toHaveCount(0);
  await play.button("Options").click();
  await page.getByRole("checkbox", { name: "Run before and after each pass" }).check();
  await page.keyboard.press("Escape");
  await expect(play.tree.locator(".check-mark")).toHaveText(["=", "?"]);
  const details = page.getByRole("region", { name: "Check" });
  await expect(details).toContainText("after 1 pass; nothing could be run for 1 pass");

  const unselected = page.url();
  await play.step(/^mem2reg @f: .*no difference on \d+ inputs/).click();
  await expect(details).toHaveText(/^Check: no difference on \d+ inputs\.$/);
  await play.step(/^mem2reg @g/).click();
  await expect(details).toContainText("it needs @far, which is only declared");

  await expect.poll(() => optplay(["link", "-d", page.url()])).toContain("@far");
  await expect(page).not.toHaveURL(unselected);
  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(play.tree.locator(".check-mark")).toHaveText(["=", "?"]);
});
