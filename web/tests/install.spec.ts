// Each way to install optplay does the main job in a folder outside the checkout.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, identity, optimizeNatively, Playground } from "./fixtures";
import { test as base, embed, repository } from "./hosts";

const { version } = JSON.parse(readFileSync(`${repository}package.json`, "utf8"));

const test = base.extend<{ folder: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "optplay-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

test.describe.configure({ timeout: 300_000 });

function run(cwd: string, [command = "", ...args]: string[], input?: string): string {
  return execFileSync(command, args, { cwd, input, encoding: "utf8", stdio: "pipe", timeout: 280_000 });
}

function npmInstall(folder: string, ...sources: string[]) {
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...sources]);
}

/** Gives the value of an expression that uses the package. Node must then exit by itself. */
function inNode(folder: string, expression: string): unknown {
  const script = `import { optimize, prove, InputError } from "optplay"; console.log(JSON.stringify(await ${expression}))`;
  return JSON.parse(run(folder, ["node", "--input-type=module"], script));
}

/** Makes a repository of the checkout's files as they are now, committed or not. */
function commitCopy(folder: string): string {
  const copy = join(folder, "origin");
  const files = run(repository, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((file) => file && existsSync(repository + file))) {
    cpSync(repository + file, join(copy, file));
  }
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "copy"]]) run(copy, [...git, ...args]);
  return copy;
}

const program = identity("f");
const call = `optimize(${JSON.stringify(program)}, "mem2reg")`;

test("the site's archive", async ({ folder, page, host }) => {
  run(folder, ["tar", "-xzf", `${repository}dist/optplay-site-${version}.tar.gz`]);
  host.folder = folder;
  const play = new Playground(page, host.url);
  await play.open(program, "mem2reg");
  await expect(play.output).toContainText("ret i32 %x");
  await page.goto(`${host.url}gallery.html`);
  await expect(page.getByRole("textbox", { name: "Result" }).first()).toContainText("phi");
});

test("the npm tarball", async ({ folder, page, docs }) => {
  npmInstall(folder, `${repository}dist/optplay-${version}.tgz`);
  const expected = { ir: optimizeNatively(program, "mem2reg"), printed: "", warnings: [], repairs: [], checks: [] };

  await test.step("in Node, where calls may overlap and are strict unless asked to repair", () => {
    const fault = ".catch((error) => error instanceof InputError && error)";
    const fenced = JSON.stringify(`\`\`\`llvm\n${program}\`\`\`\n`);
    const calls = [
      call,
      `optimize("", "mem2rge")${fault}`,
      `optimize(${fenced}, "mem2reg")${fault}`,
      `optimize(${fenced}, "mem2reg", { repair: true })`,
      `optimize(${fenced}, "mem2reg", { repair: true, checkEach: true })`,
      `import("optplay/element").then(() => "harmless")`,
    ];
    expect(inNode(folder, `Promise.all([${calls}])`)).toMatchObject([
      expected,
      { input: "passes", from: 0, to: 7, suggestion: "mem2reg" },
      { input: "ir", line: 1 },
      { ir: expected.ir, repairs: [expect.any(String)] },
      { checks: [{ pass: "mem2reg", text: expect.stringMatching(/^no difference on \d+ inputs$/) }] },
      "harmless",
    ]);
  });

  await test.step("in Node, proving", () => {
    const pair = (source: string, target: string) => {
      const define = (name: string, body: string) => `define i32 @${name}(i32 %x, i32 %y) { ${body} ret i32 %r }`;
      return JSON.stringify(define("src", source) + define("tgt", target));
    };
    const hard = pair("%q = udiv i32 %x, %y %r = udiv i32 %q, 77", "%q = udiv i32 %x, 77 %r = udiv i32 %q, %y");
    const calls = [
      `prove(${hard}, { effort: 1000, signal: AbortSignal.timeout(1000) }).catch((error) => error.name)`,
      `prove(${pair("%r = mul i32 %x, 2", "%r = shl i32 %x, 1")})`,
      `prove(${pair("%r = add i32 %x, 1", "%r = add nuw i32 %x, 1")})`,
      `prove(${JSON.stringify(program)}).catch((error) => error instanceof InputError && error.message)`,
    ];
    expect(inNode(folder, `Promise.all([${calls}])`)).toMatchObject([
      "TimeoutError",
      { pairs: [{ source: "@src", verdict: "proved", coversUndef: true }] },
      {
        pairs: [{ verdict: "wrong", example: { args: [{ value: "-1" }, {}], target: { outcome: "returns poison" } } }],
      },
      expect.stringContaining("nothing to prove"),
    ]);
  });

  await test.step("with types", () => {
    const user = `import { optimize } from "optplay";
      import "optplay/element";
      export const ir: string = (await optimize("", "dce", { repair: true })).ir;
      // @ts-expect-error
      optimize(1, "dce");`;
    writeFileSync(join(folder, "user.ts"), user);
    run(folder, [`${repository}node_modules/.bin/tsc`, "--strict", "--noEmit", "--module", "nodenext", "user.ts"]);
  });

  await test.step("in a browser", async () => {
    docs.folder = join(folder, "node_modules/optplay/dist/npm");
    const element = embed(program, 'passes="mem2reg" playground="/play/"');
    await page.goto(docs.publish(`<script type="module" src="element.js"></script>${element}`));
    await expect(page.getByRole("textbox", { name: "Result" })).toContainText("ret i32 %x");
    await expect(page.getByRole("link")).toHaveAttribute("href", RegExp(`^${docs.url}play/#v1=`));
    expect(await page.evaluate(`import("./browser.js").then(({ optimize }) => ${call})`)).toEqual(expected);
  });
});

/** Has Vite serve a folder on a free port, and says where. "dev" is its development server. */
const viteScript = (mode: "dev" | "build") => `import { build, createServer, preview } from "vite";
  const [quiet, address] = [{ logLevel: "error" }, { host: "127.0.0.1", port: 0 }];
  const server = ${mode === "dev"}
    ? await (await createServer({ ...quiet, server: address })).listen()
    : await build(quiet).then(() => preview({ ...quiet, preview: address }));
  console.log(server.resolvedUrls.local[0]);`;

for (const vite of ["vite@7.3.8", "vite@8.4.6"]) {
  test(`the npm tarball under ${vite}, with no configuration`, async ({ folder, page }) => {
    npmInstall(folder, `${repository}dist/optplay-${version}.tgz`, vite);
    const script = `import "optplay/element";
      import { optimize } from "optplay";
      const show = (text) => document.querySelector("output").append(text);
      ${call}.then(({ ir }) => show(ir), show);`;
    writeFileSync(join(folder, "main.js"), script);
    const body = `<script type="module" src="/main.js"></script><output></output>${embed(program)}`;
    writeFileSync(join(folder, "index.html"), `<!doctype html>${body}`);

    for (const mode of ["dev", "build"] as const) {
      const args = ["--input-type=module", "-e", viteScript(mode)];
      const server = spawn("node", args, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
      try {
        const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
        await page.goto(String(address).trim());
        await expect(page.locator("output"), mode).toContainText("ret i32 %x");
        await expect(page.getByRole("textbox", { name: "Result" }), mode).toContainText("ret i32 %x");
      } finally {
        server.kill();
      }
    }
  });
}

test("npm install from a git URL", ({ folder }) => {
  const user = join(folder, "user");
  mkdirSync(user);
  process.env.OPTPLAY_QUICK = "1"; // the smallest pack would take half a minute more
  npmInstall(user, `git+${pathToFileURL(commitCopy(folder))}`);
  expect(inNode(user, call)).toMatchObject({ ir: optimizeNatively(program, "mem2reg") });
});

test("go install from a clone", ({ folder }) => {
  run(folder, ["git", "clone", commitCopy(folder), "clone"]);
  // With -trimpath, Go reuses what it compiled for the checkout.
  run(join(folder, "clone"), ["env", `GOBIN=${folder}`, "go", "install", "-trimpath", "./cmd/optplay"]);
  expect(run(folder, ["./optplay", "-S", "-passes=mem2reg"], program)).toContain("ret i32 %x");
});

test("the plugin's command offers its pass", () => {
  const command = `${repository}dist/plugin/optplay`;
  expect(run(repository, [command, "-print-passes"])).toContain("expand-sub");
  const subtraction = "define i8 @f(i8 %x, i8 %y) {\n  %d = sub nsw i8 %x, %y\n  ret i8 %d\n}\n";
  expect(run(repository, [command, "-passes=expand-sub"], subtraction)).toContain(
    "  %flipped = xor i8 %y, -1\n  %negated = add i8 %flipped, 1\n  %d = add i8 %x, %negated\n",
  );
});
