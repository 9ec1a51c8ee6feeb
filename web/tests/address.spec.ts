// Links, drafts and the history.

import { deflateSync } from "node:zlib";
import { expect, identity, optplay, Playground, test } from "./fixtures";

test("an edited experiment reopens from its address, and typing adds no history", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  const entries = await page.evaluate(() => history.length);
  await play.ir.fill(`; a+b & c=d #100% é\n${identity("edited")}`);
  await play.pipeline.press("End");
  await play.pipeline.pressSequentially(",mem2reg");
  await expect.poll(() => page.url().includes("#v1=") && optplay(["link", "-d", page.url()])).toContain("dce,mem2reg");
  expect(await page.evaluate(() => history.length)).toBe(entries);
  expect(await play.copied("Copy link")).toBe(page.url());

  await page.reload();
  await expect(play.ir).toContainText("; a+b & c=d #100% é");
  await expect(play.output).toContainText(/@edited.*ret i32 %x/);
});

test("a link reopens in a fresh profile, with its step and view", async ({ play, browser }) => {
  await play.open(identity("f") + identity("g"), "dce,mem2reg,dce");
  await play
    .step(/^mem2reg/)
    .last()
    .click();
  await play.button("Diff").click();
  const link = await play.copied("Copy link");

  const profile = await browser.newContext();
  const other = new Playground(await profile.newPage(), play.site);
  await other.page.goto(link);
  await expect(other.output).toContainText("after mem2reg on @g");
  await expect(other.output.locator(".cm-line.diff-removed").first()).toContainText("alloca");
  await expect(other.pipeline).toHaveText("dce,mem2reg,dce");
  await expect(other.page.locator(".notice")).toHaveCount(0);
  await profile.close();
});

test("opens the command's links, and says when another version made one", async ({ play, page }) => {
  await page.goto(optplay(["link", "-passes=mem2reg", "-base", play.site], identity("scripted")));
  await expect(play.output).toContainText(/@scripted.*ret i32 %x/);
  await expect(page.locator(".notice")).toHaveCount(0);

  const json = JSON.stringify({ ir: identity("old"), passes: "dce", engine: "0.0.1", view: "unheard of", more: [1] });
  await page.goto(`${play.site}#v1=${deflateSync(json).toString("base64url")}`);
  await expect(play.output).toContainText("@old");
  await expect(page.getByRole("status")).toContainText("made with optplay 0.0.1");
});

test("a draft survives a reload at once, a new visit, and links good and bad", async ({ play, page }) => {
  await page.goto(play.site);
  await play.settled();
  await play.ir.fill(identity("mine"));
  await page.reload();
  await expect(play.output).toContainText("@mine");

  const link = optplay(["link", "-base", play.site], identity("theirs").replaceAll("\n", "\r\n")).trim();
  const bomb = deflateSync(JSON.stringify({ ir: " ".repeat(2 ** 26) })).toString("base64url");
  for (const [address, cause] of [
    [link.slice(0, -9), "cut short"],
    [link.replace("#v1=e", "#v1=X"), "damaged"],
    [link.replace("#v1=", "#v7="), "newer format"],
    [`${play.site}#v1=${bomb}`, "larger than"],
  ] as const) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(play.output).toContainText("@mine");
  }
  await page.goto(link);
  await expect(play.output).toContainText("@theirs");
  await page.goto("about:blank");
  await page.goto(play.site);
  await expect(play.output).toContainText("@mine");
});

test("a reload keeps the last edit though the address is behind and the browser drops the state", async ({
  play,
  page,
}) => {
  await play.open(identity("linked"), "dce");
  await page.evaluate(() => {
    history.replaceState(null, "");
    history.replaceState = () => {};
  });
  await play.ir.fill(identity("mine"));
  await page.reload();
  await expect(play.output).toContainText("@mine");
});

test("a link opens once a failed engine is tried again", async ({ play, page }) => {
  await page.route("**/optplay.pack", (route) => route.fulfill({ status: 503 }));
  await page.goto(optplay(["link", "-base", play.site], identity("patient")));
  await expect(page.getByRole("alert")).toContainText("load");
  await page.unrouteAll();
  await play.button("Try again").click();
  await expect(play.output).toContainText("@patient");
});

test("Back returns from an example to what was typed", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.ir.fill(identity("mine"));
  await page.getByRole("combobox", { name: "Examples" }).selectOption({ index: 1 });
  await expect(play.ir).not.toContainText("@mine");
  await page.goBack();
  await expect(play.output).toContainText("@mine");
  await expect(play.pipeline).toHaveText("dce");
  await page.goForward();
  await expect(play.ir).not.toContainText("@mine");
});

test("a link may have CRLF line ends, no pipeline, or percent signs left bare", async ({ play, page }) => {
  await play.open(identity("f").replace("%value\n}", "%missing\n}").replaceAll("\n", "\r\n"), "dce");
  await expect(play.ir.locator(".cm-lintRange-error")).toHaveText("%missing");
  await page.goto(`${play.site}#ir=define i8 @bare(i8 %x) { ret i8 %x }`);
  await expect(play.output).toContainText("define i8 @bare(i8 %x)");
});
