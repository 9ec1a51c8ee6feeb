// The download before the first result.

import { firstDownload } from "../tests/download";
import { test } from "../tests/hosts";
import { report } from "./figures";

test("size", async ({ page, host }) => {
  const { files, gzipped, plain } = await firstDownload(page, host);
  const rows = Object.fromEntries(files.map(({ file, ...sizes }) => [file, sizes]));
  report("Downloaded before the first result", { ...rows, all: { bytes: plain, gzipped } });
});
