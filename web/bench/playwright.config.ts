// Runs the benchmarks one at a time, in the browser of the tests. "./build.sh bench" builds the site and gets the peer.

import { defineConfig } from "@playwright/test";
import tests from "../tests/playwright.config";

export default defineConfig({
  ...tests,
  testMatch: "*.bench.ts",
  workers: 1,
  reporter: "dot",
  timeout: 1_200_000,
  expect: { timeout: 120_000 },
});
