// Flags as a part of an experiment, wherever a pipeline is written.

import type { Locator } from "@playwright/test";
import { expect, identity, optplay } from "./fixtures";
import { escapeHTML, test } from "./hosts";

const sixTimes = `declare void @use(i32)
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}
`;

const expectCopies = (output: Locator, count: number) =>
  expect.poll(async () => (await output.textContent())?.match(/call void @use/g)?.length).toBe(count);

test("flags in the box hold in the result, the command, the link and a comparison", async ({ play, page }) => {
  await play.open(sixTimes, "loop-unroll");
  await expectCopies(play.output, 6);
  await play.pipeline.fill("-passes=loop-unroll -unroll-count=2");
  await expectCopies(play.output, 2);
  await expect(page.locator(".notice")).toHaveCount(0);
  expect(await play.copied("Copy command")).toBe("opt -S -passes='loop-unroll' -unroll-count=2");
  await expect.poll(() => optplay(["link", "-d", page.url()])).toContain("-unroll-count=2");
  await page.reload();
  await expectCopies(play.output, 2);

  await play.button("Compare").click();
  await page
    .getByRole("textbox", { name: /pipeline/i })
    .nth(1)
    .fill("loop-unroll -unroll-count=3");
  await expect(page.getByRole("region", { name: "Difference" })).toContainText("add nuw nsw i32 %i, 3");
});

test("a link with a misspelt or idle flag runs, and one click mends the spelling", async ({ play, page }) => {
  await play.open(sixTimes, "opt -passes=loop-unroll -unrol-count=2 -stats");
  await expectCopies(play.output, 6);
  await expect(page.getByRole("status")).toContainText(/no flag -unrol-count.*-stats .* no effect/);
  await play.button("Use -passes=loop-unroll -unroll-count=2 -stats").click();
  await expectCopies(play.output, 2);
});

test("an embed takes flags from its attribute or its RUN line", async ({ page, host, docs }) => {
  const run = "; RUN: opt -S -unroll-count=3 -passes=loop-unroll < %s | FileCheck %s\n";
  await page.goto(
    docs.publish(`<script defer src="${host.url}embed.js"></script>
      <opt-play passes="-passes=loop-unroll -unroll-count=2"><pre>${sixTimes}</pre></opt-play>
      <opt-play><pre>${escapeHTML(run + sixTimes)}</pre></opt-play>`),
  );
  for (const [i, element] of (await page.locator("opt-play").all()).entries()) {
    await element.scrollIntoViewIfNeeded();
    await expectCopies(element.getByRole("textbox", { name: "Result" }), i + 2);
  }
});

test("Expand keeps the thresholds of a level", async ({ play, page }) => {
  const callee = `define void @g() {\n${"  call void @use(i32 0)\n".repeat(6)}  ret void\n}\n`;
  await play.open(
    `declare void @use(i32)\n${callee}define void @f() {\n  call void @g()\n  ret void\n}`,
    "default<Oz>",
  );
  await expect(play.output).toContainText("call void @g");
  await play.button("Expand").click();
  await expect(page.getByRole("contentinfo")).toContainText("-inlinedefault-threshold=5");
  await play.settled();
  await expect(play.output).toContainText("call void @g");
});

test("the copied command keeps opt from aborting in instcombine", async ({ play }) => {
  await play.open(identity("f"), "mem2reg,instcombine");
  expect(await play.copied("Copy command")).toBe("opt -S -passes='mem2reg,instcombine<no-verify-fixpoint>'");
});

test("a step that is off stays that step through edits, and not in another pipeline", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,sroa");
  await play
    .step(/^mem2reg @f/)
    .getByRole("button", { name: "Switch off mem2reg" })
    .click();
  const command = page.getByRole("contentinfo");
  await expect(command).toContainText("-passes='function(sroa)'");
  await play.pipeline.press("ControlOrMeta+Home");
  await play.pipeline.pressSequentially("mem2reg,dce,");
  await expect(command).toContainText("-passes='function(mem2reg,dce,sroa)'");
  await expect(page.getByRole("status")).toContainText("Switched off: mem2reg #2.");
  await expect.poll(() => optplay(["link", "-d", page.url()])).toContain("function(mem2reg,dce,sroa)");

  await play.pipeline.press("Escape");
  await play.button("O2").click();
  await expect(command).toContainText("-passes='default<O2>'");
  await play.pipeline.fill("mem2reg,dce,mem2reg,sroa");
  await expect(command).toContainText("-passes='mem2reg,dce,mem2reg,sroa'");
});
