// The download before the first result.

import { downloadOfLink, downloadOfOpening } from "../tests/download";
import { test } from "../tests/hosts";
import { report } from "./figures";

for (const [name, measure] of Object.entries({ "a link": downloadOfLink, "the opening page": downloadOfOpening })) {
  test(`size of ${name}`, async ({ page, host }) => {
    const { files, gzipped, plain } = await measure(page, host);
    const rows = Object.fromEntries(files.map(({ file, ...sizes }) => [file, sizes]));
    report(`Downloaded before the result of ${name}`, { ...rows, all: { bytes: plain, gzipped } });
  });
}
