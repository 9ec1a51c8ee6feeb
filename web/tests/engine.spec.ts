// The worker: cancelling, and recovery from a crash, a hang and a failed download.

import { expect, identity, manyFunctions, test } from "./fixtures";

test("a newer edit cancels a long run without replacing the worker", async ({ play, page }) => {
  await play.open(manyFunctions(2000), "dce");
  const [worker] = page.workers();
  const sent = await worker?.evaluateHandle(() => {
    const messages: string[] = [];
    const post = self.postMessage.bind(self);
    self.postMessage = (message: string) => {
      messages.push(message);
      post(message);
    };
    return messages;
  });
  const transcript = async () => sent?.evaluate((messages) => messages.join());
  await play.pipeline.fill(`mem2reg${",verify".repeat(300)}`);
  await expect.poll(transcript).toContain('"working"');
  await play.pipeline.fill("instnamer");
  await expect(play.step(/^instnamer @f0/)).toBeVisible();
  expect(await transcript()).not.toContain('"name":"verify"');
  expect(page.workers()).toEqual([worker]);
});

test("a crashed worker is replaced, and its trace rebuilt", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,dce");
  await expect(play.output).toContainText("ret i32 %x");
  const replacement = page.waitForEvent("worker");
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = () => {
      throw new Error("crashed by the test");
    };
  });
  await play.step(/^mem2reg/).click();
  await replacement;
  await expect(play.output).toContainText("mul i32 %x, 77");
});

test("a stuck worker is replaced, and typing goes on meanwhile", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg");
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = () => {
      for (;;);
    };
  });
  await play.ir.fill(identity("first"));
  await play.ir.fill(identity("second"));
  await expect(play.ir).toContainText("@second");
  await expect(play.output).toContainText("@second", { timeout: 30_000 });
});

for (const file of ["optplay.pack", "worker.js"]) {
  test(`a failed download of ${file} is reported and can be tried again`, async ({ play, page }) => {
    await page.route(`**/${file}`, (route) => route.fulfill({ status: 503 }));
    await play.open(identity("f"), "mem2reg");
    await expect(page.getByRole("alert")).toContainText("load");
    await expect(play.ir).toContainText("@f");
    await page.unrouteAll();
    await play.button("Try again").click();
    await expect(play.output).toContainText("ret i32 %x");
  });
}
