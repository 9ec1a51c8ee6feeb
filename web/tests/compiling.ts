// The page's compiler, run in Node, for tests that need no page.

import { packagedHeaders, readProgram } from "../build/clang.mjs";
import { targetHeaders } from "../build/headers.mjs";
import { Clang, type Headers } from "../compiler/clang";
import { test as base } from "./hosts";

export const test = base.extend<object, { headers: Headers; clang: Clang }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
  headers: [({}, use) => use({ ...packagedHeaders(), ...targetHeaders() }), { scope: "worker" }],
  clang: [
    async ({ headers }, use) => use(new Clang(await WebAssembly.compile(readProgram()), headers)),
    { scope: "worker" },
  ],
});
