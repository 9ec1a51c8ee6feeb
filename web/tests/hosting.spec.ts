// What the page asks of its host.

import { expect, test } from "./fixtures";

test.use({ serviceWorkers: "allow" });

test("runs under a strict policy, from its own folder, whatever type the wasm is served as", async ({ play, page }) => {
  const requests: string[] = [];
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  await page.context().route("**", async (route) => {
    requests.push(route.request().url());
    const response = await route.fetch();
    const headers = response.headers();
    headers["content-security-policy"] = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
    if (response.url().endsWith(".wasm")) headers["content-type"] = "application/octet-stream";
    await route.fulfill({ response, headers });
  });
  await page.goto(play.site);
  await expect(play.output).toContainText("phi");
  await play.pipeline.fill("nonesuch");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(play.ir).toHaveCSS("white-space", "pre");
  expect(complaints).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(play.site))).toEqual([]);
  await page.context().unrouteAll({ behavior: "ignoreErrors" });
});
