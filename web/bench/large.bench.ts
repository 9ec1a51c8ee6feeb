// A file of over 100,000 lines of C++, opened in the page under default<O2>.

import { existsSync, readFileSync } from "node:fs";
import type { Browser } from "@playwright/test";
import { expect, identity, Playground } from "../tests/fixtures";
import { report, rounded } from "./figures";
import { compile, test } from "./peer";
import { megabytesOf, spyOnMemory } from "./worker-memory";

/** The processor time of all tabs, with their workers, and the most memory that any has had, where Linux tells it. */
async function usage(browser: Browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  const files = tabs.map(({ id }) => `/proc/${id}/status`).filter(existsSync);
  const peaks = files.map((file) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(file, "utf8"))?.[1]) * 1024);
  return { seconds: tabs.reduce((sum, { cpuTime }) => sum + cpuTime, 0), bytes: Math.max(0, ...peaks) };
}

test("large", async ({ browser, page, host, peer }) => {
  const compiling = await browser.newPage();
  await compiling.goto(peer.url);
  const ir = await compile(compiling, "regex.cpp", "-fno-exceptions");
  await compiling.close();

  spyOnMemory(host);
  const play = new Playground(page, host.url);
  await play.open(identity("f"), "default<O2>");
  const rows: Record<string, object> = {};
  let peak = 0; // Chromium resets the kernel's figure now and then.
  const measure = async (name: string, work: () => Promise<unknown>) => {
    const [start, before] = [performance.now(), await usage(browser)];
    await work();
    await expect(play.output).toHaveAttribute("data-stale", "false");
    const [end, after] = [performance.now(), await usage(browser)];
    peak = Math.max(peak, after.bytes);
    rows[name] = {
      seconds: rounded((end - start) / 1000),
      "processor seconds": rounded(after.seconds - before.seconds),
      "worker MB": await megabytesOf(page.workers()[0]),
      "tab MB": rounded(peak / 1e6),
    };
  };

  await measure("to output and tree", async () => {
    const chooser = page.waitForEvent("filechooser");
    await play.button("Open…").click();
    await (await chooser).setFiles({ name: "regex.ll", mimeType: "text/plain", buffer: Buffer.from(ir) });
    await expect(play.output).toContainText("regex.cpp");
  });
  const chart = page.getByRole("slider", { name: "Instruction count" });
  await measure("a function halfway", () => chart.click());
  await measure("ten changes back", async () => {
    for (let i = 0; i < 10; i++) await chart.press("ArrowLeft");
  });
  report(`${ir.split("\n").length.toLocaleString("en")} lines of C++ under default<O2>`, rows);
});
