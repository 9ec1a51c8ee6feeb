// What a first visit downloads before it shows a result.

import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { identity } from "./fixtures";
import { fragment, type Host } from "./hosts";

/** Gives the size of each file that a host sends during a visit, as it is and gzipped at the level that servers commonly use. */
export async function download(host: Host, visit: () => Promise<void>) {
  const bodies = new Map<string, Buffer | string>();
  const { deliver } = host;
  host.deliver = (response, body, path) => {
    bodies.set(path, body);
    return deliver(response, body, path);
  };
  await visit();
  host.deliver = deliver;
  const files = [...bodies].map(([path, body]) => ({
    file: path.replace(/^release-\w+\//, ""),
    bytes: Buffer.byteLength(body),
    gzipped: gzipSync(body, { level: 6 }).length,
  }));
  const total = (size: "bytes" | "gzipped") => files.reduce((sum, file) => sum + file[size], 0);
  return { files, gzipped: total("gzipped"), plain: total("bytes") };
}

async function visit(page: Page, url: string) {
  await page.goto(url);
  await expect(page.getByRole("region", { name: "Output" })).toContainText("define");
}

export function downloadOfLink(page: Page, host: Host) {
  return download(host, () => visit(page, host.url + fragment({ ir: identity("f"), passes: "default<O2>" })));
}

/** The engine is held back, so the result cannot have needed it. */
export async function downloadOfOpening(page: Page, host: Host) {
  await holdEngine(page);
  return download(host, () => visit(page, host.url));
}

/** Keeps the engine from arriving, until the function that it gives is called. */
export async function holdEngine(page: Page): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/optplay.pack", (route) => released.then(() => route.continue()));
  return release;
}
