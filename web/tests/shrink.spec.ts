// The step of the build that rewrites the engine: its check, its switch, and what is left of a crash's stack.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unpack } from "../engine/unpack";
import { expect, Playground } from "./fixtures";
import { repository, test } from "./hosts";

const command = `${repository}dist/optplay`;

async function builtEngine(): Promise<Buffer> {
  const site = `${repository}dist/site`;
  const release = readdirSync(site).find((name) => name.startsWith("release-")) ?? "";
  const pack = readFileSync(join(site, release, "optplay.pack"));
  return Buffer.from(await unpack(new Response(pack)).arrayBuffer());
}

/** Runs the step with a stand-in for Go, so that these bytes are what the rewriting seems to have made. */
function shrinkTo(bytes: Buffer, env = {}) {
  const folder = test.info().outputPath();
  const wasm = join(folder, "optplay.wasm");
  mkdirSync(folder, { recursive: true });
  writeFileSync(wasm, bytes);
  writeFileSync(join(folder, "go"), `#!/bin/sh\n[ "$1" = run ] || PATH=\${PATH#*:} go "$@"\n`, { mode: 0o755 });
  const script = 'await (await import("./web/build/shrink.mjs")).shrinkEngine(...process.argv.slice(1))';
  const { status, stderr } = spawnSync("node", ["--input-type=module", "-e", script, wasm, command], {
    cwd: repository,
    env: { ...process.env, OPTPLAY_SHRINK: "", ...env, PATH: `${folder}:${process.env.PATH}` },
    encoding: "utf8",
  });
  return { status, stderr, isKept: existsSync(wasm) };
}

test("the build refuses an engine that is not valid, unless the step is off", async () => {
  const cut = (await builtEngine()).subarray(0, 100_000);
  const stderr = expect.stringMatching(/not valid WebAssembly.*OPTPLAY_SHRINK=0/s);
  expect(shrinkTo(cut)).toEqual({ status: 1, stderr, isKept: false });
  expect(shrinkTo(cut, { OPTPLAY_SHRINK: "0" })).toEqual({ status: 0, stderr: "", isKept: true });
});

test("the build refuses an engine whose result is not the command's", async () => {
  const misprinting = Buffer.from(
    (await builtEngine()).toString("latin1").replaceAll("ModuleID", "ModuleId"),
    "latin1",
  );
  const stderr = expect.stringContaining("it and the command differ");
  expect(shrinkTo(misprinting)).toEqual({ status: 1, stderr, isKept: false });
});

test("the reducer tells two crashes in one pass apart, with no line numbers to go by", async ({ page, host }) => {
  test.slow();
  host.folder = test.info().outputPath("site");
  execFileSync("node", ["web/build/site.mjs", "web/tests/testdata/crashing", host.folder, command], {
    cwd: repository,
    env: { ...process.env, OPTPLAY_QUICK: "1", OPTPLAY_COMPILER: "0" },
  });
  const play = new Playground(page, host.url);
  await play.open(
    "define i32 @f(i32 %x, i32 %y) {\n  %sum = add i32 %x, %y\n  %ratio = udiv i32 %sum, %y\n  ret i32 %ratio\n}\n",
    "two-crashes",
  );
  await play.button("Reduce it").click();
  await expect(page.getByRole("status").filter({ hasText: /reduced/i })).toContainText("1 pass and 2 instructions");
  await expect(play.ir).toContainText("udiv");
});
