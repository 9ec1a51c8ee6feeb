// A pass that panics, a worker that dies, a download that breaks, and memory and storage that run out.

import type { Page } from "@playwright/test";
import { expect, identity, manyFunctions, optplay, test } from "./fixtures";

// The engine gets 64 MiB, so that a modest input really exhausts it.
test.use({
  launchOptions: {
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--js-flags=--wasm-max-mem-pages=1024"],
  },
});

const notice = (page: Page, text: string) => page.locator(".notice", { hasText: text });

test("a panic names its pass, keeps the steps before it, and has a link that does it again", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,trigger-crash-function,dce");
  const error = "trigger-crash-function failed on @f: internal error: this pass crashes on purpose";
  await expect(page.getByRole("alert")).toContainText(error);
  await expect(play.step(/^trigger-crash-function/)).toHaveAccessibleName(/failed/);
  await expect(play.step(/^dce/)).toHaveCount(0);
  await play.step(/^mem2reg/).click();
  await expect(play.output).toContainText("ret i32 %x");
  await play.step(/^trigger-crash-function/).click();
  await play.button("Module").click();
  await expect(play.output).toContainText("ModuleID");
  await expect(play.output).toContainText("ret i32 %x");

  const other = await page.context().newPage();
  await other.goto(await play.copied("Copy a link to this"));
  await expect(other.getByRole("alert")).toContainText(error);

  await play.pipeline.fill("mem2reg,dce");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a killed worker is reported and replaced", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  const [worker] = page.workers();
  await Promise.all([worker?.waitForEvent("close"), worker?.evaluate(() => void setTimeout(() => self.close()))]);
  await play.ir.fill(identity("typed"));
  await expect(notice(page, "The engine was restarted")).toContainText("it stopped answering");
  await expect(play.output).toContainText("@typed");
  await play.button("Dismiss").click();
  await expect(notice(page, "restarted")).toHaveCount(0);
});

test("running out of memory is reported, and a smaller job then runs on the same text", async ({ play, page }) => {
  await play.open(manyFunctions(300), "mem2reg");
  await play.pipeline.fill(`mem2reg${",dce".repeat(600)}`);
  await expect(page.getByRole("alert")).toContainText("it ran out of memory. Your text is safe.");
  await expect(play.pipeline).toContainText("mem2reg,dce,dce");
  await play.pipeline.fill("instnamer");
  await expect(play.step(/^instnamer @f0/)).toBeVisible();
  await expect(page.getByRole("contentinfo")).toContainText("1,500 → 1,500 instructions");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("what is typed while the engine's download is broken survives a reload, and runs later", async ({
  play,
  page,
}) => {
  await page.route("**/optplay.pack", (route) => route.abort("connectionreset"));
  await play.open(identity("f"), "mem2reg");
  await expect(page.getByRole("alert")).toContainText("The engine could not be loaded");
  await play.ir.fill(identity("typed"));
  await page.route("**/optplay.pack", async (route) => {
    const whole = await (await route.fetch()).body();
    await route.fulfill({ body: whole.subarray(0, 100_000) });
  });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("the download is cut short or damaged");
  await expect(play.ir).toContainText("@typed");
  await page.unrouteAll();
  await play.button("Try again").click();
  await expect(play.output).toContainText("@typed");
});

test("a link that waited for the engine does not replace what was typed meanwhile", async ({ play, page }) => {
  await page.route("**/optplay.pack", (route) => route.fulfill({ status: 503 }));
  await page.goto(optplay(["link", "-passes=mem2reg", "-base", play.site], identity("linked")));
  await expect(page.getByRole("alert")).toContainText("status 503");
  await play.ir.fill(identity("typed"));
  await expect(page).not.toHaveURL(/#v1=/);
  await play.settled();
  await page.unrouteAll();
  await play.button("Try again").click();
  await expect(play.output).toContainText("@typed");
  await page.goBack();
  await expect(play.output).toContainText("@linked");
});

test("full storage is reported, loses nothing in a reload, and is used again once there is room", async ({
  play,
  page,
}) => {
  await play.open(identity("f"), "mem2reg");
  const fillStorage = () =>
    page.evaluateHandle(() => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("The disk is full", "QuotaExceededError");
      };
      return put;
    });
  await fillStorage();
  await play.ir.fill(identity("typed"));
  await expect(notice(page, "storage is full")).toBeVisible();
  await play.ir.fill(identity("last"));
  await page.reload();
  await expect(play.output).toContainText("@last");

  const put = await fillStorage();
  await play.ir.fill(identity("crowded"));
  await expect(notice(page, "storage is full")).toBeVisible();
  await put.evaluate((put) => {
    IDBObjectStore.prototype.put = put;
  });
  await play.ir.fill(identity("kept"));
  await expect(notice(page, "storage is full")).toHaveCount(0);
  const other = await page.context().newPage();
  await other.goto(play.site);
  await expect(other.getByRole("textbox", { name: "IR" })).toContainText("@kept");
});
