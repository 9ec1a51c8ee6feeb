// The peer: the npm package @yowasp/clang, which is LLVM 22 in WebAssembly.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { test as base, Host, repository } from "../tests/hosts";

/** Where the IR that the peer makes is kept. */
const cache = `${repository}dist/peer`;

export const test = base.extend<{ peer: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
  peer: ({}, use) => {
    const host = new Host();
    host.folder = `${repository}node_modules/@yowasp/clang/gen`;
    host.files.set("index.html", "");
    host.deliver = (response, body, path) => {
      if (path.endsWith(".wasm")) response.setHeader("Content-Type", "application/wasm");
      return response.end(body);
    };
    return host.lend(use);
  },
});

type Files = Record<string, string>;
type Command = (args: string[], files: Files, options: object) => Promise<Files>;

/** Runs one of the package's commands in a page of its host. */
function run(page: Page, command: "runClang" | "runLLVM", args: string[], files: Files) {
  return page.evaluate(
    async ({ script, command, args, files }) => {
      const commands: Record<typeof command, Command> = await import(script);
      const start = performance.now();
      // Printed, since a file of the package is copied whole at each write, which takes longer than the passes.
      const decoder = new TextDecoder();
      let ir = "";
      const stdout = (bytes: Uint8Array | null) => {
        if (bytes) ir += decoder.decode(bytes, { stream: true });
      };
      await commands[command]([...args, "-o", "-"], files, { fetchProgress() {}, stdout });
      return { ir, milliseconds: performance.now() - start };
    },
    { script: "/bundle.js", command, args, files },
  );
}

/** Runs the optimizer as "clang -O2 -S -emit-llvm" would, but without the driver, which would start LLVM twice. */
export function optimizeInPeer(page: Page, ir: string) {
  const flags = "clang -cc1 -triple wasm32-unknown-wasip1 -O2 -vectorize-loops -vectorize-slp -emit-llvm in.ll";
  return run(page, "runLLVM", flags.split(" "), { "in.ll": ir });
}

/** Gives the peer's own unoptimized IR for a file of this folder, since it has no target but WebAssembly. */
export async function compile(page: Page, file: string, ...flags: string[]): Promise<string> {
  const source = readFileSync(new URL(file, import.meta.url), "utf8");
  const kept = `${cache}/${createHash("sha256").update(`${flags} ${source}`).digest("hex").slice(0, 12)}.ll`;
  if (!existsSync(kept)) {
    const driver = file.endsWith(".cpp") ? "clang++" : "clang";
    const args = [driver, "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", ...flags, file];
    mkdirSync(cache, { recursive: true });
    writeFileSync(kept, (await run(page, "runClang", args, { [file]: source })).ir);
  }
  return readFileSync(kept, "utf8");
}
