// Whose answer it is: nobody should take optplay's result for LLVM's.

import { expect, identity } from "./fixtures";
import { embed, test } from "./hosts";

const independent = /an independent implementation of LLVM 22.s optimizer/i;

test("the page, Help and embeds say that this is another implementation", async ({ play, page, docs, host }) => {
  await play.open(identity("f"), "mem2reg");
  for (const width of [320, 800, 1280]) {
    await page.setViewportSize({ width, height: 700 });
    await expect(page.getByRole("banner").getByText(independent)).toBeInViewport({ ratio: 1 });
  }
  await play.button("Help").click();
  await expect(page.getByRole("dialog")).toContainText(independent);
  await expect(page.getByRole("dialog")).toContainText("Apache License v2.0 with LLVM Exceptions");
  expect(await (await page.request.get(`${play.site}licenses.txt`)).text()).toContain("LLVM Exceptions");

  await page.goto(docs.publish(`<script src="${host.url}embed.js"></script>${embed(identity("f"), 'passes="dse"')}`));
  await expect(page.getByText(independent)).toBeVisible();
});

test("a pass's hint and its no change carry its known differences", async ({ play, page }) => {
  const known = /Known differences from LLVM’s: [A-Z].*\./;
  const ir = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  await play.open(ir, "instcombine");
  await expect(play.step(/^instcombine @f: no change/)).toHaveAttribute("title", known);
  await expect(play.output).toContainText(known);
  await play.pipeline.press("Control+i");
  await expect(page.getByRole("tooltip")).toContainText(known);

  await play.open(identity("f"), "instcombine");
  await play.step(/^instcombine @f: changed/).click();
  await expect(play.output).not.toContainText(known);

  await page.goto(`${play.site}embed.html#${new URLSearchParams({ ir, passes: "instcombine" })}`);
  await expect(page.getByText(known)).toBeVisible();
});
