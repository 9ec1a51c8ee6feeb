// Holds the size of the download. docs/performance.md says where the bytes go.

import { firstDownload } from "./download";
import { expect } from "./fixtures";
import { test } from "./hosts";

const most = { gzipped: 4_850_000, plain: 5_500_000 };
/** Cloudflare refuses a file of more than 25 MiB. */
const mostInOneFile = 20 << 20;

test("the download before the first result stays within its budget, whatever the host does", async ({ page, host }) => {
  const { files, gzipped, plain } = await firstDownload(page, host);
  expect(files.map(({ file }) => file)).toContain("optplay.pack");
  expect(gzipped, JSON.stringify(files)).toBeLessThanOrEqual(most.gzipped);
  expect(plain, JSON.stringify(files)).toBeLessThanOrEqual(most.plain);
  expect(files.filter(({ bytes }) => bytes > mostInOneFile)).toEqual([]);
});
