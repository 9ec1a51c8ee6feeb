// The site's engine without the page, for tests and benchmarks that ask it directly.

import { readdirSync } from "node:fs";
import type { JSHandle, Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { Session } from "../engine/engine";
import { type Host, repository } from "./hosts";

const script = `
  import { browserHost } from "./browser";
  import { Engine } from "./engine";
  export const session = new Engine(browserHost).openSession();
`;

/** Starts an engine of its own in the page, which it leaves blank. */
export async function openEngine(page: Page, host: Host): Promise<JSHandle<Session>> {
  const stdin = { contents: script, resolveDir: `${repository}web/engine` };
  const { outputFiles } = buildSync({ stdin, bundle: true, format: "esm", write: false });
  host.files.set("driver.js", outputFiles[0]?.text ?? null).set("blank.html", "");
  const release = readdirSync(host.folder).find((name) => name.startsWith("release-"));
  await page.goto(`${host.url}blank.html`);
  return page.evaluateHandle(`import("./${release}/driver.js").then((driver) => driver.session)`);
}

/** Runs a pipeline as the page does for a key, up to the output and the tree. */
export function optimize(engine: JSHandle<Session>, ir: string, passes: string) {
  return engine.evaluate(
    async (ask, input) => {
      const start = performance.now();
      const outcome = await ask("run", input);
      const result = outcome?.result;
      if (!result || result.failure) throw new Error(result?.failure ?? JSON.stringify(outcome));
      const view = await ask("show", { run: result.run, step: 0, mode: "module" });
      return { ir: view?.text ?? "", steps: result.steps.length, milliseconds: performance.now() - start };
    },
    { ir, passes, repair: true },
  );
}
