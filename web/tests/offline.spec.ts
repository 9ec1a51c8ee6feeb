// The service worker: working offline, and moving from one release to the next.

import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, identity, Playground } from "./fixtures";
import { repository, test } from "./hosts";

test.describe.configure({ timeout: 180_000 });
test.use({ serviceWorkers: "allow" });

const plugin = `${repository}dist/plugin/site`;
const releaseIn = (site: string) => readdirSync(site).find((name) => name.startsWith("release-"));

/** Waits until the page is controlled, and no other worker is on its way. */
async function installed(page: Page) {
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const isSettled = async () => {
    const registration = await navigator.serviceWorker.ready;
    const settled = !registration.installing && !registration.waiting && registration.active?.state === "activated";
    return settled && navigator.serviceWorker.controller === registration.active;
  };
  await expect.poll(() => page.evaluate(isSettled)).toBe(true);
}

/** Reloads the page, and gives the releases that its files came from. */
async function reload(play: Playground): Promise<string[]> {
  await play.page.reload();
  await play.settled();
  const files = await play.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  return [...new Set(files.flatMap((file) => /release-\w+/.exec(file) ?? []))];
}

test("lessons work offline, though none was opened before", async ({ page, host }) => {
  await page.goto(host.url);
  await installed(page);
  host.down = true;
  await page.goto(`${host.url}?lesson=constants&step=2`);
  await expect(new Playground(page, host.url).output).toContainText("%x.0 is always 1");
});

test("after one visit the page works offline, links included", async ({ page, host }) => {
  const play = new Playground(page, host.url);
  await page.goto(host.url);
  await installed(page);
  host.down = true;
  await reload(play);
  await expect(play.output).toContainText("phi");
  await page.goto("about:blank");
  await new Playground(page, `${host.url}index.html?from=chat`).open(identity("f"), "mem2reg");
  await expect(play.output).toContainText("ret i32 %x");
});

test("a new release replaces the kept one whole, and an open tab keeps its own", async ({ page, context, host }) => {
  const [old, fresh] = [releaseIn(host.folder), releaseIn(plugin)];
  expect(fresh).not.toBe(old);
  const play = new Playground(page, host.url);
  await play.open("define i8 @f(i8 %x, i8 %y) {\n  %d = sub i8 %x, %y\n  ret i8 %d\n}\n", "expand-sub");
  await expect(page.getByRole("alert")).toContainText("expand-sub");
  await installed(page);
  const oldTab = await context.newPage();
  await oldTab.goto(host.url);

  // A release that is only partly there is not kept.
  host.folder = plugin;
  host.files.set("optplay.pack", null);
  await installed(page);
  host.down = true;
  expect(await reload(play)).toEqual([old]);

  host.down = false;
  host.files.clear();
  expect(await reload(play)).toEqual([fresh]);
  await installed(page);
  host.down = true;
  expect(await reload(play)).toEqual([fresh]);
  await expect(play.output).toContainText("%flipped = xor i8 %y, -1");
  expect(await oldTab.evaluate(async (file) => (await fetch(file)).ok, `${old}/worker.js`)).toBe(true);
});
