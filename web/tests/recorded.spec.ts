// Results that show before the engine has arrived, and what happens when it does.

import { holdEngine } from "./download";
import { expect, identity, Playground } from "./fixtures";
import { recordedEmbed, test } from "./hosts";

test("the opening example goes live in place, and keeps what was typed meanwhile", async ({ play, page }) => {
  const release = await holdEngine(page);
  await page.goto(play.site);
  await expect(play.output).toContainText("phi");
  await expect(page.getByRole("region", { name: "Remarks" })).toContainText("mem2reg");
  const pipeline = (await play.pipeline.textContent()) ?? "";

  // A recorded result is of its own texts alone, and a run that was overtaken does not come back.
  await play.pipeline.fill("dce");
  await expect(play.output).toHaveAttribute("data-stale", "true");
  await expect(page.getByRole("contentinfo")).toContainText("Loading the engine");
  await play.pipeline.fill(pipeline);
  await expect(play.output).toHaveAttribute("data-stale", "false");
  await play
    .step(/mem2reg/)
    .first()
    .click();
  release();
  await play.settled();
  await expect(play.output).toContainText("after mem2reg");
  await expect(play.output).toHaveAttribute("data-stale", "false");
  await expect(play.output).not.toContainText("alloca");
});

test("a lesson's steps show in each view without the engine, which then takes an edit", async ({ play, page }) => {
  const release = await holdEngine(page);
  for (const lesson of ["inside-a-pass", "pass-order", "proofs", "undefined-behaviour"]) {
    await page.goto(`${play.site}?lesson=${lesson}`);
    await expect(page.locator(".live[aria-current=step]")).toBeVisible();
    for (const step of await page.locator("article > .live").all()) {
      await step.click();
      await expect(page.locator(".pane.output")).toHaveAttribute("data-stale", "false");
    }
  }
  await play.ir.fill(identity("typed"));
  release();
  await play.button("Module").click();
  await expect(play.output).toContainText("@typed");
});

test("a part of the page that fails to load says so, and comes on another try", async ({ play, page }) => {
  await holdEngine(page);
  await page.route("**/extras.js*", (route) => route.abort());
  await page.goto(play.site);
  await play.button("Graph").click();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.unroute("**/extras.js*");
  await play.button("Try again").click();
  await play.button("Help").click();
  await expect(page.getByRole("dialog", { name: "Help" })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a recorded embed fetches the engine only to explore, and then the live result wins", async ({
  page,
  host,
  docs,
}) => {
  const untrue = recordedEmbed('view="diff" reveal').replace("+  ret i32 %x", "+  ret i32 7");
  const script = `<script defer src="${host.url}embed.js"></script>`;
  const result = page.getByRole("textbox", { name: "Result" });
  await page.goto(docs.publish(script + untrue));
  await page.getByRole("button", { name: "Reveal the answer" }).click();
  await expect(result.locator(".diff-added")).toHaveText("  ret i32 7");
  const link = page.getByRole("link", { name: "Open in optplay" });
  await expect(link).toHaveAttribute("href", /#v1=/);
  const address = (await link.getAttribute("href")) ?? "";
  expect(host.requests.join()).not.toContain("optplay.pack");
  await page.getByRole("button", { name: "Explore" }).click();
  await expect(result.locator(".diff-added")).toHaveText("  ret i32 %x");

  await page.goto(address);
  await expect(new Playground(page, host.url).output.locator(".cm-line.diff-added")).toHaveText("  ret i32 %x");

  // The record of another pipeline is never shown.
  await holdEngine(page);
  await page.goto(docs.publish(script + recordedEmbed().replace("mem2reg", "dce")));
  await expect(page.locator(".embed")).toHaveAttribute("aria-busy", "true");
  await expect(result).toBeHidden();
});
