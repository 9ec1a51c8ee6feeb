// Holds the size of the download. docs/performance.md says where the bytes go.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { download, downloadOfLink, downloadOfOpening } from "./download";
import { expect } from "./fixtures";
import { recordedEmbed, test } from "./hosts";

const mostForLink = { gzipped: 3_800_000, plain: 4_300_000 };
const mostWithoutEngine = 300_000;
/** Cloudflare refuses a file of more than 25 MiB. */
const mostInOneFile = 20 << 20;

test("the download before a link's result stays within its budget, whatever the host does", async ({ page, host }) => {
  const { files, gzipped, plain } = await downloadOfLink(page, host);
  expect(files.map(({ file }) => file)).toContain("optplay.pack");
  expect(gzipped, JSON.stringify(files)).toBeLessThanOrEqual(mostForLink.gzipped);
  expect(plain, JSON.stringify(files)).toBeLessThanOrEqual(mostForLink.plain);
});

test("the opening page and a recorded embed show their results without the engine", async ({ page, host, docs }) => {
  const opening = await downloadOfOpening(page, host);
  expect(opening.files.filter(({ file }) => /lesson|extras/.test(file))).toEqual([]);
  const embed = await download(host, async () => {
    await page.goto(docs.publish(`<script defer src="${host.url}embed.js"></script>${recordedEmbed()}`));
    await expect(page.getByRole("textbox", { name: "Result" })).toContainText("ret i32 %x");
  });
  for (const { files, gzipped } of [opening, embed]) {
    expect(gzipped, JSON.stringify(files)).toBeLessThanOrEqual(mostWithoutEngine);
  }
});

test("no file of the site is too large for a host", ({ host }) => {
  const files = readdirSync(host.folder, { recursive: true, encoding: "utf8" });
  expect(files.filter((file) => statSync(join(host.folder, file)).size > mostInOneFile)).toEqual([]);
});
