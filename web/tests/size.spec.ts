// Holds the size of the download. docs/performance.md says where the bytes go.

import { firstDownload } from "./download";
import { expect } from "./fixtures";
import { test } from "./hosts";

const mostBytes = 4_950_000;

test("the download before the first result stays within its budget", async ({ page, host }) => {
  const { files, gzipped } = await firstDownload(page, host);
  expect(files.map(({ file }) => file)).toContain("optplay.wasm");
  expect(gzipped, JSON.stringify(files)).toBeLessThanOrEqual(mostBytes);
});
