// The page, a link and an embed in Firefox. Playwright drives only its own build of it, so Puppeteer does.

import { type Browser, launch } from "puppeteer-core";
import { expect, identity } from "./fixtures";
import { test as base, embed, fragment } from "./hosts";

const test = base.extend<{ firefox: Browser }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
  firefox: async ({}, use) => {
    const firefox = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 90_000 });
    await use(firefox);
    await firefox.close();
  },
});

test.describe.configure({ timeout: 180_000 });

test("Firefox runs the page, a link and an embed", async ({ firefox, host, docs }) => {
  const shows = async (address: string, selector: string, text: RegExp) => {
    const page = await firefox.newPage();
    await page.goto(address, { timeout: 60_000 });
    const read = () => page.$eval(selector, (element) => element.textContent).catch(() => "");
    await expect.poll(read, { timeout: 60_000 }).toMatch(text);
  };

  await shows(host.url, "[aria-label=Result]", /phi/);
  const link = host.url + fragment({ ir: identity("linked"), passes: "mem2reg" });
  await shows(link, "[aria-label=Result]", /@linked.*ret i32 %x/);
  for (const script of ["defer", 'type="module"']) {
    const page = docs.publish(`<script ${script} src="${host.url}embed.js"></script>${embed(identity("embedded"))}`);
    await shows(page, "opt-play >>> [aria-label=Result]", /@embedded.*ret i32 %x/);
  }
});
