// The Graph tab.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import type { Locator } from "@playwright/test";
import { expect, type Playground, test } from "./fixtures";

const example = (name: string) => readFileSync(new URL(`../examples/${name}.ll`, import.meta.url), "utf8");

const counting = `define i32 @count(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !prof !0
body:
  %unused = add i32 %i, 7
  call void @tick()
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %i
}
define void @tick() {
only:
  ret void
}
!0 = !{!"branch_weights", i32 3, i32 1}
`;

async function openLink(play: Playground, ir: string, passes: string, view: string) {
  await play.page.goto(`${play.site}#v1=${deflateSync(JSON.stringify({ ir, passes, view })).toString("base64url")}`);
  await play.settled();
}

const port = (play: Playground) => play.output.getByRole("application");
/** A node or an edge, by all that it says. */
const part = (play: Playground, label: string) => port(play).getByLabel(label, { exact: true });
const pick = (play: Playground, list: string, label: string) =>
  play.output.getByRole("combobox", { name: list, exact: true }).selectOption({ label });

async function placeOf(node: Locator) {
  await node.evaluate((element) => Promise.all(element.getAnimations().map(({ finished }) => finished)));
  const { x = NaN, y = NaN, width = NaN } = (await node.locator(".outline").boundingBox()) ?? {};
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width) };
}

test("teach SSA construction: the phi appears on the frontier of the store", async ({ play, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await play.open(example("ssa"), "mem2reg");
  expect(requests.join()).not.toContain("layout-worker");
  await play.button("Graph").click();
  await pick(play, "Moment", "Before");
  await play.button("Dominators").click();
  await expect(part(play, "%if.then, chosen")).toContainText("store i32 %3, ptr %result");
  await expect(part(play, "%entry, idom")).toBeVisible();
  await expect(part(play, "%if.end, frontier")).not.toContainText("phi");
  await expect(play.output).toContainText("%if.then dominates only itself. Its frontier is %if.end");
  expect(requests.join()).toContain("layout-worker");

  await pick(play, "Moment", "Changes");
  await expect(part(play, "%if.end, frontier")).toContainText("+%result.0 = phi");
  await expect(play.output.getByRole("region", { name: "Remarks" })).toContainText("%result");
  await part(play, "%entry, idom").click();
  await expect(part(play, "%if.end, dominated")).toBeVisible();

  await play.button("Diff").click();
  await play.button("Graph").click();
  const link = await play.copied("Copy link");
  await expect(page.getByText("Copied")).toBeVisible();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(part(play, "%entry, chosen")).toBeVisible();
});

test("a step's changes are marked, and what remains stays where it was", async ({ play }) => {
  await openLink(play, counting, "dce,loop(loop-rotate)", "graph/before");
  await play.step(/^dce/).first().click();
  await expect(part(play, "%body")).toContainText("%unused");
  await port(play).press("+");
  const before = await placeOf(part(play, "%done"));
  await pick(play, "Moment", "Changes");
  await expect(part(play, "%body")).not.toContainText("%unused");
  expect(await placeOf(part(play, "%done"))).toEqual(before);

  await play.step(/^loop-rotate/).click();
  await expect(part(play, "%head, removed")).toContainText("− %head");
  await expect(part(play, "%entry to %head, removed")).toBeAttached();
  await expect(part(play, "%body.lr.ph, added")).toContainText("+ %body.lr.ph");
  await expect(part(play, "%body to %body, true, added")).toBeAttached();
  const marked = await placeOf(part(play, "%body"));
  await pick(play, "Moment", "After");
  await expect(part(play, "%body.lr.ph")).toBeAttached();
  expect(await placeOf(part(play, "%body"))).toEqual(marked);
});

test("loops, frequencies, the dominator tree and the call graph", async ({ play }) => {
  await openLink(play, counting, "", "graph/loops/names/from-the-future");
  for (const label of ["%entry, preheader", "%head, header, exiting", "%body, latch", "%done, exit"]) {
    await expect(part(play, label)).toBeVisible();
  }
  await expect(part(play, "%body to %head, back")).toBeAttached();
  await expect(port(play)).not.toContainText("phi");
  await play.button("Frequency").click();
  await expect(part(play, "%head, ×4")).toBeVisible();
  await expect(part(play, "%head to %body, true, 75%")).toBeAttached();

  await pick(play, "Kind of graph", "Dominator tree");
  await expect(part(play, "%head to %done")).toBeAttached();
  await expect(port(play).locator(".edge")).toHaveCount(3);
  await pick(play, "Function", "@tick");
  await expect(part(play, "%only")).toBeVisible();
  await pick(play, "Kind of graph", "Call graph");
  await expect(part(play, "@count to @tick")).toBeAttached();
});

test("the mouse, fingers and keys pan and zoom", async ({ play, page }) => {
  await openLink(play, counting, "", "graph");
  const head = part(play, "%head");
  const fitted = await placeOf(head);
  await page.mouse.move(fitted.x + 10, fitted.y + 10);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 40, fitted.y + 30);
  await page.mouse.up();
  await port(play).press("ArrowDown");
  await expect.poll(() => placeOf(head)).toEqual({ ...fitted, x: fitted.x + 30, y: fitted.y - 40 });
  await port(play).press("0");
  await expect.poll(() => placeOf(head)).toEqual(fitted);

  const screen = await page.context().newCDPSession(page);
  const fingers = (apart: number) => [0, 1].map((id) => ({ id, x: fitted.x + id * apart, y: fitted.y }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(50) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(100) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await placeOf(head)).width / fitted.width).toBeCloseTo(2, 1);
});

test("the SVG file stands alone, and names in it stay text", async ({ play, page }) => {
  const name = '%"<script>&lt;</text>"';
  await openLink(play, `define void @f() {\n br label ${name}\n${name.slice(1)}:\n ret void\n}`, "dot-cfg", "graph");
  await expect(play.output.getByRole("region", { name: "Remarks" })).toContainText("digraph");
  const [download] = await Promise.all([page.waitForEvent("download"), play.button("Download SVG").click()]);
  expect(download.suggestedFilename()).toMatch(/^f-cfg-changed-by-dot-cfg-\w+\.svg$/);
  await play.output.getByRole("checkbox", { name: "Names only" }).check();
  await expect(port(play)).not.toContainText("ret void");
  const [other] = await Promise.all([page.waitForEvent("download"), play.button("Download SVG").click()]);
  expect(other.suggestedFilename()).not.toBe(download.suggestedFilename());
  const body = readFileSync(await download.path(), "utf8");
  await page.route("**/saved.svg", (route) => route.fulfill({ body, contentType: "image/svg+xml" }));
  await page.goto(`${play.site}saved.svg`);
  await expect(page.locator("text")).toHaveText(["%0", `br label ${name}`, name, "ret void"]);
  await expect(page.locator("script, parsererror")).toHaveCount(0);
  await expect(page.locator("text").first()).toHaveCSS("font-family", /monospace/);
  await expect(page.locator("path").first()).toHaveCSS("fill", "none");
});

test("a graph that is too large offers one loop at a time", async ({ play }) => {
  const chain = Array.from({ length: 200 }, (_, i) => `  br label %b${i}\nb${i}:\n`).join("");
  await openLink(play, counting.replace("  ret i32", `${chain}  ret i32`), "", "graph");
  await expect(play.output).toContainText(
    "too large to read: 204 blocks and 204 edges, where the limits are 120 and 300",
  );
  await play.button("L1 at %head: 2 blocks").click();
  await expect(port(play).locator(".name")).toHaveText(["%entry", "%head", "%body", "%done"]);
});
