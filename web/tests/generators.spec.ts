// Embeds in the markup that real generators of documentation write. `optplay check` must find the same examples.

import { readFileSync } from "node:fs";
import { expect, optplay } from "./fixtures";
import { repository, test } from "./hosts";

const folder = `${repository}web/tests/generators`;
const markupOf = (generator: string) => readFileSync(`${folder}/${generator}.html`, "utf8");

test("blocks go live in Sphinx, MkDocs, mdBook and Docusaurus, also after a change of page", async ({
  page,
  host,
  docs,
}) => {
  await page.setViewportSize({ width: 1280, height: 3000 });
  const results = page.getByRole("textbox", { name: "Result" });
  const hydrating = `<script>document.documentElement.dataset.hasHydrated = false</script>`;
  const script = `<script defer src="${host.url}embed.js"></script>`;
  await page.goto(docs.publish(hydrating + script + markupOf("docusaurus")));
  // React must find the page as the server wrote it.
  await page.waitForFunction(() => customElements.get("opt-play"));
  await expect(page.locator("opt-play")).toHaveCount(0);
  await page.locator("html").evaluate((html) => html.setAttribute("data-has-hydrated", "true"));
  await expect(results).toHaveText([/@docusaurus\(/]);

  const next = ["sphinx", "mkdocs", "mdbook"].map(markupOf).join("");
  await page.locator("main").evaluate((main, html) => main.setHTMLUnsafe(html), next);
  const live = ["sphinx", "sphinx_element", "mkdocs", "mkdocs_element", "mkdocs_numbered", "mdbook", "mdbook_element"];
  await expect(results).toHaveText(live.map((name) => RegExp(`@${name}\\(`)));
  await expect(page.locator("opt-play")).toHaveCount(live.length);
  await expect(page.locator(".notes .warning, .notes .error, .linenodiv:visible")).toHaveCount(0);
  expect(optplay(["check", folder])).toContain(`Examples checked: ${live.length + 1}\n`);
});
