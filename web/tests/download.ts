// What a first visit downloads before it shows a result.

import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import type { Host } from "./hosts";

/** Gives the size of each file, as it is and gzipped at the level that servers commonly use. */
export async function firstDownload(page: Page, host: Host) {
  const bodies = new Map<string, Buffer | string>();
  const { deliver } = host;
  host.deliver = (response, body, path) => {
    bodies.set(path, body);
    return deliver(response, body, path);
  };
  await page.goto(host.url);
  await expect(page.getByRole("region", { name: "Output" })).toContainText("define");
  const files = [...bodies].map(([path, body]) => ({
    file: path.replace(/^release-\w+\//, ""),
    bytes: Buffer.byteLength(body),
    gzipped: gzipSync(body, { level: 6 }).length,
  }));
  const total = (size: "bytes" | "gzipped") => files.reduce((sum, file) => sum + file[size], 0);
  return { files, gzipped: total("gzipped"), plain: total("bytes") };
}
