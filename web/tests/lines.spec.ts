// Linked lines, from a link that holds source, IR and their table. No compiler is needed.

import { deflateSync } from "node:zlib";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import { withLinkedLines } from "./linked";

const line = (editor: Locator, text: string) => editor.locator(".cm-line", { hasText: text });
const lit = (editor: Locator) => editor.locator(".cm-line.lit");
const start = { position: { x: 30, y: 8 } };

test("links lines of source to the IR, the output and the graph, and tells what became of them", async ({
  page,
  play,
}) => {
  await page.goto(`${play.site}#v1=${deflateSync(JSON.stringify(withLinkedLines)).toString("base64url")}`);
  const source = page.getByRole("textbox", { name: "Source" });
  const result = page.getByRole("textbox", { name: "Result" });
  const missed = page.locator(".line-caption .missed");
  await expect(missed).toHaveText(/^mem2reg .*%seen/);

  await line(source, "return").hover(start);
  await expect(lit(play.ir)).toHaveText([/%add = add/, /ret i32/]);
  await expect(lit(result)).toHaveText([/%add = add/, /ret i32/]);
  await line(result, "call void").hover(start);
  await expect(lit(source)).toHaveText([/report\(&seen\)/]);

  await line(source, "77").click(start);
  const history = page.getByRole("region", { name: /^History of line/ });
  await expect(history).toContainText("1 instruction in the input, none in the output. The last was deleted by dce.");
  await history.getByRole("button", { name: /dce deleted 1/ }).click();
  await expect(result.locator(".diff-removed.lit")).toHaveText([/%unused/]);

  await missed.click();
  await expect(play.step(/mem2reg/)).toHaveAttribute("aria-selected", "true");
  await expect(history).toContainText("Line 3");

  await play.button("Graph").click();
  await page.locator(".drawing text", { hasText: "ret i32" }).hover();
  await expect(lit(source)).toHaveText([/return/]);
  await expect(page.locator(".lights rect")).toHaveCount(2);

  await source.focus();
  await source.press("Control+End");
  await source.press("ArrowUp");
  await expect(lit(play.ir)).toHaveText([/%add = add/, /ret i32/]);
  await source.press("Control+Enter");
  await expect(history).toContainText("2 instructions in the input, 2 in the output.");
  await page.keyboard.press("Escape");
  await expect(source).toBeFocused();

  // The lines have moved, so the table no longer holds.
  await source.press("Enter");
  await expect(page.locator(".cm-line.lit, .lights rect, .line-caption")).toHaveCount(0);
});

test("a call's mistake is shown at its line of source", async ({ page, play }) => {
  const ir = withLinkedLines.ir.replace("declare void @report(ptr)", "define void @report(ptr %p) {\n  ret void\n}");
  const source = { ...withLinkedLines.source, lines: "80bd2ae4;2:3x2,4,5,6x2;0:0" };
  const link = { ...withLinkedLines, ir, source, view: "run/@f(2147483647)" };
  await page.goto(`${play.site}#v1=${deflateSync(JSON.stringify(link)).toString("base64url")}`);
  const before = page.getByRole("region", { name: "Before the pipeline" });
  await expect(before).toContainText("2147483647 + 1 does not fit in 32 signed bits");
  await expect(before).toContainText("line 6 of the source");
  await expect(page.locator(".run-line")).toHaveText("  return x + 1;");
  await expect(page.locator(".run-message")).toContainText("A signed integer overflows");
  await page.getByRole("textbox", { name: "Call" }).fill("@f(1)");
  await expect(page.locator(".run-line")).toHaveCount(0);
});
