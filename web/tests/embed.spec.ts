// Embeds, on a page of another origin than the playground's.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import type { FrameLocator, Locator, Page } from "@playwright/test";
import { expect, identity, Playground } from "./fixtures";
import { embed, escapeHTML, fragment, type Host, repository, test } from "./hosts";

type Scope = Page | Locator | FrameLocator;
const ir = (scope: Scope) => scope.getByRole("textbox", { name: "IR" });
const pipeline = (scope: Scope) => scope.getByRole("textbox", { name: "Pipeline" });
const result = (scope: Scope) => scope.getByRole("textbox", { name: "Result" });

const classic = (host: Host) => `<script defer src="${host.url}embed.js"></script>`;
const module = (host: Host) => `<script type="module" src="${host.url}embed.js"></script>`;

test("twenty embeds share one engine, which loads when the first comes into view", async ({ page, host, docs }) => {
  expect(gzipSync(readFileSync(`${repository}dist/site/embed.js`)).length).toBeLessThan(10_000);
  const embeds = Array.from({ length: 20 }, (_, i) => embed(identity(`f${i}`)));
  await page.goto(docs.publish(`${module(host)}<div style="height: 300vh"></div>${embeds.join("")}`));
  await expect(page.locator("opt-play:defined")).toHaveCount(20);
  await page.evaluate(() => new Promise((idle) => requestAnimationFrame(() => requestIdleCallback(idle))));
  expect(host.requests).toEqual(["embed.js"]);

  for (const [i, element] of (await page.locator("opt-play").all()).entries()) {
    await element.evaluate((self) => self.scrollIntoView());
    await expect(result(element)).toContainText(new RegExp(`^define i32 @f${i}\\(.*ret i32 %x`));
  }
  expect(page.workers()).toHaveLength(1);
  expect(host.requests.filter((path) => path.endsWith("optplay.pack"))).toHaveLength(1);
});

test("an embed can be edited, stepped through, reset and opened in the playground", async ({ page, host, docs }) => {
  await page.goto(docs.publish(classic(host) + embed(identity("f"))));
  await expect(result(page)).toContainText("mul");
  await pipeline(page).fill("mem2reg,nonesuch");
  await expect(page.getByRole("alert")).toContainText("nonesuch");
  await pipeline(page).fill("mem2reg,dce");
  await expect(result(page)).not.toContainText("mul");
  await pipeline(page).blur();
  await page.getByRole("combobox", { name: "Step" }).selectOption("mem2reg on @f");
  await expect(result(page)).toContainText("mul");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(pipeline(page)).toHaveText("mem2reg");

  const link = page.getByRole("link", { name: "Open in optplay" });
  await expect(page.locator(".embed")).toHaveAttribute("aria-busy", "false");
  const before = await link.getAttribute("href");
  await ir(page).fill(identity("edited"));
  await expect(result(page)).toContainText("@edited");
  await expect(link).not.toHaveAttribute("href", before ?? "");
  const [tab] = await Promise.all([page.waitForEvent("popup"), link.click()]);
  await expect(new Playground(tab, host.url).output).toContainText(/@edited.*ret i32 %x/);
});

test("attributes choose the view, the theme, read-only and reveal, also later", async ({ page, host, docs }) => {
  const attributes = 'passes="dce" view="diff" theme="dark" readonly reveal playground="javascript:alert(1)"';
  await page.goto(docs.publish(classic(host) + embed(identity("f"), attributes)));
  const card = page.locator(".embed");
  await expect(card).toHaveAttribute("aria-busy", "false");
  await expect(card).toHaveCSS("color-scheme", "dark");
  await expect(card).not.toContainText("is removed");
  await expect(result(page)).toHaveCount(0);
  await expect(card.locator("a")).toHaveCount(0);
  await page.getByRole("button", { name: "Reveal the answer" }).click();
  await expect(result(page).locator(".diff-removed")).toContainText("%unused");
  await expect(card).toContainText("is removed");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await ir(page).pressSequentially("; refused");
  await page.locator("opt-play").evaluate((element) => {
    element.removeAttribute("readonly");
    element.setAttribute("theme", "light");
  });
  await ir(page).pressSequentially("; taken\n");
  await expect(ir(page)).toContainText("; taken");
  await expect(ir(page)).not.toContainText("refused");
  await expect(card).toHaveCSS("color-scheme", "light");
  await page.locator("opt-play").evaluate((element) => element.setAttribute("passes", "mem2reg"));
  await expect(result(page).locator(".diff-removed").first()).toContainText("alloca");
});

test("bare text and code blocks with a RUN line are embeds, also when added later", async ({ page, host, docs }) => {
  await page.setViewportSize({ width: 1280, height: 2000 });
  const run = (name: string) => `; RUN: opt -S -passes='function(mem2reg)' < %s\n${identity(name)}`;
  await page.goto(
    docs.publish(`<script src="${host.url}embed.js"></script>
      <opt-play passes="mem2reg">\n${identity("bare").replace(/^/gm, "      ")}</opt-play>
      <pre><code class="language-llvm">${escapeHTML(run("fenced"))}</code></pre>
      <div class="highlight-llvm"><pre>${escapeHTML(run("broken")).replaceAll("\n", "<br>")}</pre></div>
      <pre><code class="language-llvm">%only = add i32 %a, %fragment</code></pre>`),
  );
  const late = `<pre class="language-llvm">${escapeHTML(run("late"))}</pre>`;
  await page.locator("main").evaluate((main, html) => main.insertAdjacentHTML("beforeend", html), late);
  await expect(result(page)).toHaveText(["bare", "fenced", "broken", "late"].map((f) => RegExp(`@${f}.*ret i32 %x`)));
  await expect(ir(page).first()).toHaveText(/^define/);
  await expect(page.getByText("%only")).toBeVisible();
});

test("a printer's text, a graph or a stepper is the main view, and nothing is clipped", async ({
  page,
  host,
  docs,
}) => {
  const branching = readFileSync(`${repository}web/examples/loop-form.ll`, "utf8");
  await page.goto(docs.publish(classic(host) + embed(branching, 'passes="print<domtree>" view="printed"')));
  await expect(page.locator(".printed")).toContainText("[2] %loop");
  await expect(page.locator(".notes")).toHaveCount(0);
  expect(host.requests.join()).not.toMatch(/graph|layout/);

  await page.getByRole("button", { name: "Printed" }).click();
  const top = async (editor: Locator) => (await editor.boundingBox())?.y;
  const hidden = (editor: Locator) =>
    editor.evaluate(({ parentElement: box }) => box && box.scrollWidth - box.clientWidth);
  await expect(result(page)).toContainText("%steps = phi");
  expect(await top(result(page))).toBe(await top(ir(page)));
  for (const width of [800, 360]) {
    await page.setViewportSize({ width, height: 1400 });
    await expect(page.locator(".embed")).toHaveAttribute("data-stacked", "true");
    expect([await hidden(ir(page)), await hidden(result(page))]).toEqual([0, 0]);
  }

  await page.setViewportSize({ width: 1280, height: 500 });
  await page.locator("opt-play").evaluate((element) => element.setAttribute("view", "graph/dominators/%odd"));
  await expect(page.locator(".node.strong")).toContainText("%odd");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.evaluate(() => scrollBy(0, 100));
  await page.locator(".graph-port").hover();
  await page.mouse.wheel(0, -2000);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(0);
  expect(host.requests.join()).not.toContain("/steps-");

  await page.locator("opt-play").evaluate((element) => {
    element.setAttribute("passes", "dce,sccp");
    element.setAttribute("view", "steps/2");
  });
  await expect(page.locator(".graph-foot")).toContainText("sccp on @collatz");
  await page.getByRole("button", { name: "Step forward" }).click();
  await expect(page.getByRole("slider", { name: "Position" })).toHaveValue("3");
  await page.locator("opt-play").evaluate((element) => element.remove());
  await expect.poll(() => page.workers().length).toBe(1);
});

test("an embed shows its source with linked lines, and leaves compiling to the playground", async ({
  page,
  host,
  docs,
}) => {
  const example = (file: string) => readFileSync(`${repository}web/examples/${file}`, "utf8");
  const lines = JSON.parse(example("lines.json")).ssa;
  const blocks = ["ssa.c", "ssa.ll"].map((file) => `<pre>${escapeHTML(example(file))}</pre>`).join("");
  const element = `<opt-play passes="mem2reg" language="c" lines="${lines}">${blocks}</opt-play>`;
  await page.goto(docs.publish(`${classic(host)}<h2>SSA</h2>${element}`));
  const source = page.getByRole("textbox", { name: "Source" });
  const returning = source.locator(".cm-line", { hasText: "return" });
  await returning.hover();
  await expect(ir(page).locator(".lit")).toHaveText([/load i32, ptr %result/, /ret i32/]);
  await expect(result(page).locator(".lit").last()).toContainText("ret i32 %result.0");
  await returning.click();
  await expect(page.getByRole("region", { name: "History of line 9" })).toContainText("mem2reg deleted 1");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await source.pressSequentially("typed");
  await expect(source).not.toContainText("typed");

  await ir(page).pressSequentially(";");
  await expect(page.getByText("The IR has been edited")).toBeVisible();
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(page.getByText("The IR has been edited")).toBeHidden();
  await expect(page.getByRole("link", { name: "Edit the source" })).toHaveAttribute("href", /#v1=/);
  expect(host.requests.join()).not.toMatch(/clang|source-worker/);

  // Markup from before there was source: its first block is the IR.
  await page.locator("opt-play").evaluate((self) => self.removeAttribute("language"));
  await expect(source).toHaveCount(0);
  await expect(ir(page)).toContainText("int clamp");
});

test("styles leak neither in nor out, and typing does not reach the page's shortcuts", async ({ page, host, docs }) => {
  const loud = `html { font-size: 40px } * { color: red !important; letter-spacing: 9px; text-transform: uppercase }`;
  await page.goto(docs.publish(`<style>${loud}</style>${classic(host)}<p class="bar">x</p>${embed(identity("f"))}`));
  await expect(result(page)).toContainText("ret i32 %x");
  await expect(result(page)).toHaveCSS("font-size", "13px");
  await expect(result(page)).toHaveCSS("letter-spacing", "normal");
  await expect(result(page)).toHaveCSS("text-transform", "none");
  await expect(result(page)).toHaveCSS("white-space", "break-spaces");
  await expect(result(page)).not.toHaveCSS("color", "rgb(255, 0, 0)");
  expect(await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length])).toEqual([1, 0]);
  await page.evaluate(() => document.addEventListener("keydown", (event) => event.preventDefault()));
  await ir(page).pressSequentially("; n/s");
  await expect(ir(page)).toContainText("; n/s");
});

test("without the CORS header, an embed says so and keeps its text", async ({ page, host, docs }) => {
  host.headers = {};
  await page.goto(docs.publish(classic(host) + embed(identity("f"))));
  await expect(page.getByRole("alert")).toContainText("Access-Control-Allow-Origin");
  await expect(page.getByText("alloca")).toBeVisible();
});

test("embeds run under the documented policy, and one that forbids the worker is told", async ({
  page,
  host,
  docs,
}) => {
  const policy = `default-src 'self'; script-src ${host.url} 'wasm-unsafe-eval'; connect-src ${host.url}`;
  docs.headers = { "Content-Security-Policy": `${policy}; worker-src blob: ${host.url}` };
  await page.goto(docs.publish(classic(host) + embed(identity("f"))));
  await expect(result(page)).toContainText("ret i32 %x");
  docs.headers = { "Content-Security-Policy": policy };
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("did not load");
});

test("the iframe form needs no script on the page and no header", async ({ page, host, docs }) => {
  host.headers = {};
  docs.headers = { "Content-Security-Policy": "script-src 'none'" };
  const link = fragment({ ir: identity("f"), passes: "dce", view: "diff" });
  const frame = (rest: string) =>
    `<iframe title="x" width="900" height="300" src="${host.url}embed.html${rest}"></iframe>`;
  await page.goto(docs.publish(frame(`?reveal=Show${link}`) + frame(link.slice(0, 40))));
  const [whole, cut] = [page.frameLocator("iframe >> nth=0"), page.frameLocator("iframe >> nth=1")];
  await whole.getByRole("button", { name: "Show" }).click();
  await expect(result(whole).locator(".diff-removed")).toContainText("%unused");
  await expect(whole.getByRole("link")).toHaveAttribute("href", RegExp(`^${host.url}#v1=`));
  await expect(cut.getByRole("alert")).toContainText("cut short");
});

test("hostile text stays text", async ({ page, host, docs }) => {
  const hostile = "</script></pre></opt-play><img src=x onerror=alert(1)>`$(id)`'";
  const program = identity(`"${hostile}"`).replace("%unused", `%"${hostile}"`);
  const frame = `<iframe src="${host.url}embed.html${fragment({ ir: program, passes: "dce" })}"></iframe>`;
  const label = `passes="${escapeHTML(hostile)}" reveal="${escapeHTML(hostile)}"`;
  await page.goto(docs.publish(classic(host) + embed(program, 'passes="dce"') + embed("", label) + frame));
  for (const scope of [page.locator("opt-play").first(), page.frameLocator("iframe")]) {
    await expect(scope.locator(".notes")).toContainText(hostile);
    await expect(result(scope)).toContainText(hostile);
    await expect(scope.locator("img[src=x]")).toHaveCount(0);
  }
  const second = page.locator("opt-play").last();
  await expect(second.getByRole("alert")).toBeVisible();
  await expect(second.getByRole("button")).toHaveText(hostile);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });
  test("the reader still sees the IR", async ({ page, host }) => {
    await page.goto(`${host.url}gallery.html`);
    await expect(page.getByText("define i32 @pick")).toBeVisible();
  });
});
