// Getting the compiler, keeping it, and stopping it.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, Playground } from "./fixtures";
import { type Host, repository, test } from "./hosts";

test.describe.configure({ timeout: 240_000 });
test.use({ serviceWorkers: "allow" });

const returning = (value: number) => `int f(void) { return ${value}; }`;
const starting = { timeout: 90_000 };

async function openSource(page: Page, host: Host, text: string) {
  await page.goto("about:blank");
  await page.goto(`${host.url}#source=${encodeURIComponent(text)}&language=c&passes=mem2reg`);
}

/** The parts of the compiler that were asked for since the last call. */
function takeRequests(host: Host): string[] {
  return host.requests.splice(0).flatMap((path) => /^clang-\w+\/(.*)\.pack/.exec(path)?.[1] ?? []);
}

test("a download that breaks goes on from there, and the compiler then works offline", async ({ page, host }) => {
  const play = new Playground(page, host.url);
  const getClang = page.getByRole("button", { name: /clang/ });
  const sendWhole = host.deliver;
  const spoil = (part: string, send: Host["deliver"]) => {
    host.deliver = (response, body, path) => (path.includes(part) ? send : sendWhole)(response, body, path);
  };
  host.headers["Content-Security-Policy"] = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  host.files.set("service-worker.js", null);
  await openSource(page, host, returning(1));
  await expect(getClang).toContainText("19 MB");
  expect(takeRequests(host)).toEqual([]);

  await test.step("cut off", async () => {
    spoil("program-2", (response, body) => response.write(body.slice(0, 1000), () => response.destroy()));
    await getClang.click();
    await expect(page.getByRole("alert")).toContainText("the connection failed");
    expect(takeRequests(host)).toEqual(["program-1", "program-2"]);
  });

  await test.step("damaged", async () => {
    spoil("program-3", (response, body) => response.end(Buffer.from(body).fill(0, 5000, 5004)));
    await getClang.click();
    await expect(page.getByRole("alert")).toContainText("program-3.pack arrived damaged");
    expect(takeRequests(host)).toEqual(["program-2", "program-3"]);
  });

  await test.step("stalled, cancelled, and taken up on a later visit", async () => {
    spoil("program-4", (response, body) => response.write(body.slice(0, 1000)));
    await getClang.click();
    await expect.poll(() => host.requests.join()).toContain("program-4");
    await play.button("Cancel").click();
    await expect(getClang).toContainText("7 MB");
    host.deliver = sendWhole;
    await openSource(page, host, returning(2));
    takeRequests(host);
    await getClang.click();
    await expect(play.output).toContainText("ret i32 2", starting);
    expect(takeRequests(host)).toEqual(["program-4", "program-5", "headers-1"]);
  });

  await test.step("offline, after a new release has cleared the older ones", async () => {
    await page.evaluate((site) => caches.open(`optplay ${site} release-older`), host.url);
    host.files.clear();
    await page.reload();
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
    expect(takeRequests(host)).toEqual([]);
    host.down = true;
    await openSource(page, host, `#include <limits.h>\nint f(void) { return CHAR_BIT; }`);
    await expect(play.output).toContainText("ret i32 8", starting);
  });

  await test.step("an endless macro is stopped, or overtaken, and the next compile works", async () => {
    const source = page.getByRole("textbox", { name: "Source" });
    const levels = Array.from({ length: 60 }, (_, level) => `#define M${level + 1} M${level} M${level}\n`);
    const endless = `#define M0\n${levels.join("")}M60`;
    await page.clock.install();
    await source.fill(endless);
    await expect(async () => {
      await page.clock.fastForward(15_000);
      await expect(page.getByRole("alert")).toContainText("stopped after 15 seconds", { timeout: 500 });
    }).toPass();
    await source.fill(returning(3));
    await expect(play.output).toContainText("ret i32 3");

    await source.fill(endless);
    await page.clock.fastForward(1000);
    const replaced = page.waitForEvent("worker", (worker) => worker.url().endsWith("source-worker.js"));
    await source.fill(returning(4));
    await replaced;
    await expect(play.output).toContainText("ret i32 4");
  });
});

test("a site that is built without the compiler says so", async ({ page, host }) => {
  host.folder = test.info().outputPath("site");
  const env = { ...process.env, OPTPLAY_COMPILER: "0" };
  execFileSync("node", ["web/build/site.mjs", "cmd/wasm", host.folder], { cwd: repository, env });
  expect(readdirSync(host.folder).join()).not.toContain("clang");
  await openSource(page, host, returning(1));
  await expect(page.getByText("built without the compiler")).toBeVisible();
});
