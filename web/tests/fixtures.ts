// What every browser test starts from: the site served under a sub-path, and the page's named parts.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

const dist = fileURLToPath(new URL("../../dist/", import.meta.url));

export class Playground {
  readonly ir: Locator;
  readonly pipeline: Locator;
  readonly tree: Locator;
  readonly output: Locator;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    this.ir = page.getByRole("textbox", { name: "IR" });
    this.pipeline = page.getByRole("textbox", { name: "Pipeline" });
    this.tree = page.getByRole("tree", { name: "Passes" });
    this.output = page.getByRole("region", { name: "Output" });
  }

  /** Opens an experiment as a script would link to it. */
  async open(ir: string, passes: string) {
    await this.page.goto(`${this.site}#ir=${encodeURIComponent(ir)}&passes=${encodeURIComponent(passes)}`);
    await this.settled();
  }

  async settled() {
    await expect(this.page.getByRole("contentinfo")).toHaveAttribute("data-busy", "false");
  }

  step(name: string | RegExp): Locator {
    return this.tree.getByRole("treeitem", { name });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Has the engine hear nothing while `meanwhile` runs, as if it were busy. That gets a way to read what is waiting. */
  async delayingEngine(meanwhile: (waiting: () => Promise<string | undefined>) => Promise<void>) {
    const held = await this.page.workers()[0]?.evaluateHandle(() => {
      const state = { receive: self.onmessage, events: [] as MessageEvent[] };
      self.onmessage = (event) => state.events.push(event);
      return state;
    });
    await meanwhile(async () => held?.evaluate(({ events }) => events.map(({ data }) => data).join()));
    await held?.evaluate(({ receive, events }) => {
      self.onmessage = receive;
      for (const event of events) receive?.call(self, event);
    });
  }

  /** Presses a copy button and gives what it copied. */
  async copied(button: string): Promise<string> {
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.page.getByRole("button", { name: new RegExp(`^${button}( Copied)?$`) }).click();
    await expect.poll(read).not.toBe("");
    return read();
  }
}

/** Gives what the native command prints. */
export function optplay(args: string[], input = ""): string {
  return execFileSync(`${dist}optplay`, args, { input, encoding: "utf8", stdio: "pipe" });
}

export function optimizeNatively(ir: string, passes: string): string {
  return optplay(["-S", `-passes=${passes}`], ir);
}

export const test = base.extend<{ play: Playground }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
    async ({}, use) => {
      const server = spawn(`${dist}optplay`, ["serve", "-port=0", dist]);
      const [banner] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
      const origin = /http:\/\/127\.0\.0\.1:\d+/.exec(String(banner));
      if (!origin) throw new Error(`the server did not start: ${banner}`);
      await use(`${origin[0]}/site/`);
      server.kill();
    },
    { scope: "worker" },
  ],
  play: async ({ page, site }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new Playground(page, site));
    expect(errors).toEqual([]);
  },
});

/** A function that keeps its argument in memory and computes something that it never uses. */
export function identity(name: string): string {
  return `define i32 @${name}(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %unused = mul i32 %x, 77
  %value = load i32, ptr %slot
  ret i32 %value
}
`;
}

export function manyFunctions(count: number): string {
  return Array.from({ length: count }, (_, i) => identity(`f${i}`)).join("");
}
