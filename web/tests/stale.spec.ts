// A view that is not the answer to the present request never looks as if it were.

import { expect, identity, type Playground } from "./fixtures";
import { embed, fragment, test } from "./hosts";

async function expectWaiting(play: Playground, message: string | RegExp, pane = play.output) {
  await expect(pane.getByText(message)).toBeVisible();
  await expect(pane).toHaveAttribute("data-stale", "true");
  const ways = await pane.getByRole("button", { name: /^(Copy|Download)/ }).all();
  expect(ways).not.toEqual([]);
  for (const button of ways) await expect(button).toBeDisabled();
}

test("a replay says what it is for, can be stopped, and gives nothing to copy meanwhile", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,dce");
  await expect(play.output).toContainText("ret i32 %x");
  await play.delayingEngine(async (waiting) => {
    await play.step(/^mem2reg/).click();
    await expectWaiting(play, "Replaying the passes up to mem2reg");
    await page.evaluate(() => navigator.clipboard.writeText("untouched"));
    for (const key of ["Control+a", "Control+c"]) await play.output.getByRole("textbox").press(key);
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("untouched");
    await play.button("Stop").click();
    await expect.poll(waiting).toContain('"cancel"');
  });
  await expectWaiting(play, "Stopped");
  await play.button("Run again").click();
  expect(await play.copied("Copy")).toContain("%unused");
});

test("a result is not current during a run, nor after a fault", async ({ play }) => {
  await play.open(identity("f"), "mem2reg");
  await expect(play.button("Download")).toBeEnabled();
  await play.delayingEngine(async () => {
    await play.ir.fill(identity("g"));
    await expectWaiting(play, "Running the passes");
    await expect(play.page.locator(".pane.passes")).toHaveAttribute("data-stale", "true");
    await expect(play.button("Copy command")).toBeDisabled();
  });
  expect(await play.copied("Copy")).toContain("@g");
  await play.pipeline.fill("nonesuch(");
  await expectWaiting(play, "This is the last good result");
});

test("a fix that was made for an older text cannot replace the newer", async ({ play, page }) => {
  await play.open(identity("f"), "instcombin");
  const fix = page.getByRole("button", { name: "Use instcombine" });
  await expect(fix).toBeEnabled();
  await play.delayingEngine(async () => {
    await play.pipeline.fill("instcombin,dce");
    await expect(fix).toBeDisabled();
  });
});

test("the graph and the difference wait in the same way", async ({ play, page }) => {
  await page.goto(play.site + fragment({ ir: identity("f"), passes: "mem2reg,dce", view: "graph" }));
  await expect(play.button("Download SVG")).toBeEnabled();
  await play.delayingEngine(async () => {
    await play.step(/^mem2reg/).click();
    await expectWaiting(play, "Replaying the passes for the graph");
    await play.button("Stop").click();
  });
  await play.button("Run again").click();
  await expect(play.button("Download SVG")).toBeEnabled();

  await play.button("Compare").click();
  const [second, difference] = [play.pipeline.last(), page.getByRole("region", { name: "Difference" })];
  await second.fill("dce");
  await expect(difference).toContainText("alloca");
  await play.delayingEngine(async () => {
    await second.fill("mem2reg");
    await expectWaiting(play, "Running the passes", difference);
  });
  expect(await play.copied("Copy")).toContain("%unused");
});

test("another experiment clears every view at once", async ({ play, page }) => {
  for (const view of ["", "graph", "run"]) {
    await page.goto(play.site + fragment({ ir: identity("earlier"), passes: "dce", view }));
    await expect(play.output).toContainText(view === "run" ? "Returned" : "@earlier");
    await play.delayingEngine(async () => {
      await page.goto(`${play.site}#ir=${encodeURIComponent(identity("later"))}&passes=mem2reg`);
      await play.button({ graph: "Graph", run: "Run" }[view] ?? "Module").click();
      await expect(play.output).toContainText("Running the passes");
      await expect(page.locator("body")).not.toContainText(/earlier|Returned|dce/);
    });
  }
});

test("a lesson's step does not show the result of the one before", async ({ play, page }) => {
  await page.goto(`${play.site}?lesson=ssa`);
  await expect(page.locator(".live").first()).toHaveAttribute("aria-current", "step");
  await play.ir.fill(identity("earlier"));
  await expect(play.output).toContainText("@earlier");
  await play.delayingEngine(async () => {
    await page.locator(".live").nth(1).click();
    await expect(page.locator("main")).not.toContainText("@earlier");
  });
});

test("a call that cannot be made does not leave the outcome of another module", async ({ play, page }) => {
  await page.goto(play.site + fragment({ ir: identity("f"), passes: "dce", view: "run/@f(1234)" }));
  const outcome = page.getByRole("region", { name: "Outcome" });
  await expect(outcome).toContainText("1234");
  await play.ir.fill(identity("g"));
  await expect(page.getByRole("alert")).toContainText("@f");
  await expect(outcome).toBeEmpty();
});

test("a busy embed says so, can be stopped, and links to the text as it stands", async ({ play, page, host, docs }) => {
  await page.goto(docs.publish(`<script src="${host.url}embed.js"></script>${embed(identity("earlier"))}`));
  const result = page.getByRole("textbox", { name: "Result" });
  await expect(result).toContainText("@earlier");
  await play.delayingEngine(async () => {
    await play.ir.fill(identity("later"));
    await expect(page.getByText("Running the passes")).toBeVisible();
    await expect(page.locator("[data-stale=true]").filter({ has: result })).toBeVisible();
    await expect(page.getByRole("link", { name: "Open in optplay" })).toHaveAttribute("href", /later/);
    await play.button("Stop").click();
    await expect(page.getByText("The run was stopped")).toBeVisible();
    await play.button("Run again").click();
  });
  await expect(result).toContainText("@later");
});
