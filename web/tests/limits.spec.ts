// Long runs, and inputs past a limit.

import { randomBytes } from "node:crypto";
import { expect, identity, manyFunctions, test } from "./fixtures";

test("a long run shows its progress, and can be stopped and run again", async ({ play, page }) => {
  await play.open(manyFunctions(300), "dce");
  const [worker] = page.workers();
  const status = page.getByRole("contentinfo");
  const bar = status.getByRole("progressbar", { name: "Running" });
  await play.pipeline.fill(`module(${"ipsccp,".repeat(19_000)}globaldce)`);
  await expect.poll(() => bar.evaluate((element: HTMLProgressElement) => element.value)).toBeGreaterThan(0);

  await play.button("Stop").click();
  await play.settled();
  await expect(status).toContainText("(last good result)");
  await expect(play.step(/^dce @f0/)).toBeVisible();
  await play.button("Run again").click();
  await expect(bar).toBeVisible();

  await play.pipeline.fill("instnamer");
  await expect(play.step(/^instnamer @f0/)).toBeVisible();
  await expect(status).not.toContainText(/Running|Stopped|last good/);
  expect(page.workers()).toEqual([worker]);
});

test("a step that never ends is given up, and the limit is named", async ({ play, page }) => {
  await page.clock.install();
  await play.open(identity("f"), "mem2reg");
  await page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = null;
  });
  await play.pipeline.fill("dce");
  await expect(async () => {
    await page.clock.runFor(10_000);
    await expect(page.getByRole("alert")).toContainText("the limit of 40 seconds", { timeout: 100 });
  }).toPass();
  await expect(play.ir).toContainText("@f");
});

test("an experiment that is too long for the address says so", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  const noise = randomBytes(1_600_000)
    .toString("base64")
    .replace(/.{1,1000}/g, "; $&\n");
  const chooser = page.waitForEvent("filechooser");
  await play.button("Open…").click();
  await (await chooser).setFiles({ name: "a.ll", mimeType: "text/plain", buffer: Buffer.from(identity("g") + noise) });
  await expect(page.getByText("too large for a link")).toContainText("2,000,000 characters");
  await expect(play.output).toContainText("@g");
});

test("too large a file is refused, and the text is kept", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new ArrayBuffer(64 * 2 ** 20 + 1)], "huge.ll"));
    return transfer;
  });
  await play.ir.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText("larger than 64 MiB");
  await expect(play.ir).toContainText("@f");
});

test("a run that grows too large names its pass, and keeps the steps before it", async ({ play, page }) => {
  const doublings = Array.from({ length: 60 }, (_, i) => `  %v${i + 1} = add i64 %v${i}, %v${i}\n`).join("");
  const body = `  %dead = add i8 1, 2\n  %v0 = ptrtoint ptr @f to i64\n${doublings}  ret i64 %v60\n`;
  await play.open(`define i64 @f() {\n${body}}\n`, "dce,instsimplify");
  await expect(page.getByRole("alert")).toContainText(
    /instsimplify failed on @f: the IR grew past the limit of \d+ MiB/,
  );
  await play.step(/^dce/).click();
  await expect(play.output).toContainText("%v0 = ptrtoint");
});
