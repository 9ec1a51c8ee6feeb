// Whose answer it is: nobody should take optplay's result for LLVM's.

import { execFileSync } from "node:child_process";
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

test("Compare takes what opt printed as its second side, and a link and a draft hold it", async ({ play, page }) => {
  const printed = (passes: string) =>
    execFileSync("opt-22", ["-S", `-passes=${passes}`], { input: identity("f"), encoding: "utf8" });
  const pasted = page.getByRole("textbox", { name: "Output of opt" });
  const difference = page.getByRole("region", { name: "Difference" });
  const removed = difference.locator(".cm-line.diff-removed");
  await play.open(identity("f"), "mem2reg");
  await play.button("Compare").click();
  await play.button("Paste opt’s output").click();
  await expect(pasted).toBeFocused();
  await pasted.fill(printed("mem2reg").replace("<stdin>", "input.ll"));
  await expect(difference).toContainText("The results are the same");
  await pasted.fill("define oops");
  await expect(page.getByRole("alert")).toContainText("Line 1");
  await pasted.fill(printed("mem2reg,dce"));
  await expect(removed).toHaveText(["%unused = mul i32 %x, 77"]);

  for (const address of [await play.copied("Copy link"), play.site]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(removed).toHaveText(["%unused = mul i32 %x, 77"]);
    await expect(pasted).toContainText("ModuleID");
  }

  const second = page.getByRole("textbox", { name: "Pipeline B" });
  await play.button("Use a pipeline").click();
  await expect(second).toHaveText("mem2reg");
  await expect(difference).toContainText("The results are the same");
  await page.evaluate((text) => navigator.clipboard.writeText(text), printed("verify"));
  await second.press("ControlOrMeta+v");
  await expect(pasted).toContainText("alloca");
  await expect(difference).toContainText("B leaves 3 more");
  await expect(play.ir).toContainText("alloca");
});

test("the Markdown says so too, and a link sends the experiment to Compiler Explorer", async ({ play, page }) => {
  const ir = `; größe 𝛌 "<&>" \\\n${identity("f")}`;
  await play.open(ir, "mem2reg,dce");
  await play.button("Share").click();
  await play.button("Markdown").click();
  await expect(page.getByRole("textbox", { name: "Markdown" })).toHaveValue(independent);

  // The link is only read, never followed.
  await expect(page.getByRole("dialog")).toContainText("sends the IR and the pipeline to godbolt.org");
  const address = await page.getByRole("link", { name: "Open in Compiler Explorer" }).getAttribute("href");
  const [, payload = ""] = address?.split("https://godbolt.org/clientstate/") ?? [];
  expect(atob(payload)).toMatch(/^[ -~]+$/);
  const compilers = [{ id: "opttrunk", options: "-passes='mem2reg,dce'" }];
  expect(JSON.parse(atob(payload))).toEqual({ sessions: [{ id: 1, language: "llvm", source: ir, compilers }] });
});

test("a target whose costs we lack gets one notice, when a pass that uses them runs", async ({ play, page }) => {
  const notice = page.getByText(/no costs for riscv64/);
  const ir = `target triple = "riscv64-unknown-linux-gnu"\n${identity("f")}${identity("g")}`;
  await play.open(ir, "mem2reg");
  await expect(notice).toHaveCount(0);
  for (const passes of ["simplifycfg,loop-unroll", "default<O2>"]) {
    await play.open(ir, passes);
    await expect(notice).toBeVisible();
  }
});
