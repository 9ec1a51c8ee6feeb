// Lessons: the list, the steps, addresses, and a teacher's own file.

import type { Page } from "@playwright/test";
import { expect, identity, optplay, Playground, test } from "./fixtures";

const paneOf = (page: Page) => page.getByRole("complementary", { name: "Lessons" });

test("a lesson's steps load beside it, and one Back returns to the user's own work", async ({ play, page }) => {
  const pane = paneOf(page);
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await play.open(identity("mine"), "dce");
  await play.pipeline.fill("adce");
  expect(fetched.join()).not.toContain("lessons.js");
  await play.button("Lessons").click();
  await expect(pane.getByRole("listitem")).toHaveCount(21);

  await pane.getByRole("link", { name: "Rotation and LICM" }).click();
  await expect(play.output).toContainText("the sdiv may trap");
  await pane.getByRole("button", { name: /Now the division moves too/ }).click();
  await expect(play.step(/^licm/)).toHaveAttribute("aria-selected", "true");
  await expect(play.output).toContainText("hoisted %ratio");
  await expect(page).toHaveURL(/\?lesson=licm&step=3#v1=/);

  await expect(pane.getByText("as harmless as adding")).toBeHidden();
  await pane.getByText("Answer", { exact: true }).click();
  await expect(pane.getByText("as harmless as adding")).toBeVisible();

  await page.goBack();
  await expect(play.ir).toContainText("@mine");
  await expect(play.pipeline).toHaveText("adce");
  await page.goForward();
  await expect(pane.getByRole("button", { name: /moves too/ })).toHaveAttribute("aria-current", "step");
  await page.goto(play.site);
  await expect(play.ir).toContainText("@mine");
  await expect(pane).toBeHidden();
});

test("an address opens a lesson's step, and an edit to it outlives a reload and the next step", async ({
  play,
  page,
}) => {
  await page.goto(`${play.site}?lesson=pass-order&step=2`);
  await expect(page.getByRole("region", { name: "Difference" })).toContainText("B leaves 1 fewer");
  await paneOf(page)
    .getByRole("button", { name: /Simplify, then promote/ })
    .click();
  await play.pipeline.fill("sroa");
  await expect(page).toHaveURL(await play.copied("Copy link"));
  await page.reload();
  await expect(play.pipeline).toHaveText("sroa");
  await paneOf(page)
    .getByRole("button", { name: /Both orders/ })
    .click();
  await page.goBack();
  await expect(play.pipeline).toHaveText("sroa");

  await page.goto(`${play.site}?lesson=undefined-behaviour&step=6`);
  await expect(paneOf(page).getByRole("button", { name: /Wrapping is defined/ })).toBeInViewport();

  await page.goto(`${play.site}?lesson=nonesuch`);
  await expect(paneOf(page).getByRole("alert")).toContainText("no lesson named “nonesuch”");
  await expect(paneOf(page).getByRole("link", { name: "Inlining" })).toBeVisible();
});

const own = `# Größe

<img src="pixel.png"> <b>raw</b> ![a chart](chart.png) [script](javascript:alert(1)) [relative](other.html)
[web](https://example.org/) [below](#the-end)

\`\`\`llvm
${identity("theirs")}\`\`\`

\`\`\`step
title: <i>Promote</i>
passes: mem2reg
\`\`\`

## The end

${"*a ".repeat(3000)}deep${" a*".repeat(3000)}
`;

test("a teacher's own file opens as text, a bad one gives its line, and a link holds it", async ({ play, page }) => {
  const pane = paneOf(page);
  const choose = (buffer: Buffer) => pane.locator("input").setInputFiles({ name: "my.md", mimeType: "", buffer });
  await page.goto(`${play.site}?lesson`);
  await choose(Buffer.from(`\uFEFF${own.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(pane.getByRole("heading", { name: "Größe" })).toBeFocused();
  await expect(play.output).toContainText("ret i32 %x");
  await expect(pane.getByRole("button", { name: /<i>Promote<\/i>/ })).toBeVisible();
  await expect(pane).toContainText('<img src="pixel.png"> <b>raw</b> [Image: a chart]');
  await expect(pane.locator("img")).toHaveCount(0);
  await expect(pane.getByRole("link")).toHaveText(["web", "below"]);
  await pane.getByRole("link", { name: "below" }).click();
  await expect(pane.getByRole("heading", { name: "The end" })).toBeFocused();

  await choose(Buffer.from(own.replace("passes:", "pases:")));
  await expect(pane.getByRole("alert")).toContainText('my.md was not opened: line 18: a step has no key "pases"');
  await page.reload();
  await expect(pane.getByRole("heading", { name: "Größe" })).toBeVisible();

  await play.pipeline.fill("sroa");
  const link = await play.copied("Copy link");
  await play.button("Close the lessons").click();
  expect(optplay(["link", "-d", await play.copied("Copy link")])).not.toContain("Größe");

  const student = new Playground(await page.context().newPage(), play.site);
  const fetched: string[] = [];
  student.page.on("request", (request) => fetched.push(request.url()));
  await student.page.goto(link);
  await expect(paneOf(student.page)).toContainText('<img src="pixel.png"> <b>raw</b> [Image: a chart]');
  await expect(paneOf(student.page).getByRole("button", { name: /Promote/ })).toHaveAttribute("aria-current", "step");
  await expect(student.pipeline).toHaveText("sroa");
  expect(fetched.join()).not.toContain(".png");

  const mistyped = own.replace("Größe", "Another").replace("passes:", "select: mem2rg on @theirs\npasses:");
  await student.page.evaluate((url) => location.assign(url), optplay(["link"], mistyped).replace(/^[^#]*/, ""));
  await expect(student.page.getByRole("alert")).toHaveText(
    /^Line 16 of the lesson: .* try: select: mem2reg on @theirs$/,
  );
  await expect(paneOf(student.page).getByRole("heading", { name: "Another" })).toBeVisible();
  await student.page.goBack();
  await expect(paneOf(student.page).getByRole("heading", { name: "Größe" })).toBeVisible();
});

test("lessons that failed to load can be asked for again, and fit a phone", async ({ play, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.route("**/lessons.js", (route) => route.abort());
  await page.goto(`${play.site}?lesson`);
  await expect(paneOf(page).getByRole("alert")).toContainText("could not be loaded");
  await play.button("Lessons").click();
  await play.button("Lessons").click();
  await paneOf(page).getByRole("link", { name: "SSA and mem2reg" }).click();
  await paneOf(page)
    .getByRole("button", { name: /Promote the variable/ })
    .click();
  await expect(play.output).toContainText("phi");
  await expect(play.output).toBeInViewport();
  await play.step(/^mem2reg/).click();
  await expect(play.button("Function")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
