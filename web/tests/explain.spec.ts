// Histories, hints, the two layouts of a diff, and display filters.

import { execFileSync } from "node:child_process";
import type { Locator, Page } from "@playwright/test";
import { expect, optimizeNatively, test } from "./fixtures";

const nullCheck = execFileSync(
  "clang-22",
  ["-O2", "-g", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-xc", "-", "-o", "-"],
  { input: "int first(int *p) { int n = *p; if (!p) return -1; return n; }", encoding: "utf8" },
);

const counting = `define void @count(i8 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %same = add i8 %x, 0
  %low = and i8 %same, 14
  store volatile i8 %low, ptr %p
  %next = add nuw i8 %i, 2
  %more = icmp ult i8 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`;

const line = (editor: Locator, text: string | RegExp) => editor.locator(".cm-line", { hasText: text });
const start = { position: { x: 40, y: 8 } };
const historyOn = (page: Page) => page.getByRole("region", { name: "History" });

/** Rests the pointer on the first place where a line has a word. */
async function hover(target: Locator, word: string) {
  const { x, y } = await target.evaluate((element, word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.textContent?.includes(word));
    const range = new Range();
    const from = texts.currentNode.textContent?.indexOf(word) ?? 0;
    range.setStart(texts.currentNode, from);
    range.setEnd(texts.currentNode, from + word.length);
    const box = range.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, word);
  await target.page().mouse.move(0, 0);
  await target.page().mouse.move(x, y);
}

test("lists each step that touched an instruction, for as long as the IR stays", async ({ play, page }) => {
  await play.open(nullCheck, "");
  await play.button("O2").click();
  await expect(play.step(/^sroa/).first()).toBeVisible();
  await play.settled();
  await line(play.ir, /icmp ne ptr %\d+, null/).click(start);

  const history = historyOn(page);
  await expect(history.getByRole("status")).toHaveText("Deleted by early-cse.");
  await expect(history.getByRole("listitem")).toHaveText([
    /The input has it in @first%9 = icmp/,
    /sroa changed it%3 = icmp ne ptr %0, null/,
    /early-cse replaced it with true and deleted it.*%3 simplifies to true/,
  ]);
  await history.getByRole("button", { name: /^early-cse/ }).click();
  await expect(play.step(/^early-cse/).first()).toHaveAttribute("aria-selected", "true");
  await expect(play.output.locator(".followed.diff-removed")).toContainText("icmp ne ptr %0, null");
  await expect(play.output.locator(".cm-line mark")).toHaveText(["%3", "true"]);

  // It stays open for another pipeline, but not for other IR.
  await play.pipeline.fill("sroa");
  await expect(history.getByRole("status")).toHaveText("It is in the output.");
  await play.ir.fill(counting);
  await expect(history).toBeHidden();
});

test("gives histories and hints by keyboard", async ({ play, page }) => {
  await play.open(counting, "instsimplify,loop-mssa(licm)");
  const result = page.getByRole("textbox", { name: "Result" });
  await expect(result).toContainText("%low");
  await result.focus();
  await page.keyboard.press("Control+Home");
  for (const key of [...Array(5).fill("ArrowDown"), ...Array(3).fill("ArrowRight"), "Control+i"]) {
    await page.keyboard.press(key);
  }
  await expect(page.getByRole("tooltip")).toContainText(
    /%low = and i8 %x, 14.*Range0 to 14Known bits0000\?\?\?0Used bystore/,
  );
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toBeHidden();

  await page.keyboard.press("Enter");
  await expect(historyOn(page).getByRole("button", { name: /^licm moved it to the entry block/ })).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(play.step(/^instsimplify/)).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Escape");
  await expect(historyOn(page)).toBeHidden();
  await expect(result).toBeFocused();

  await play.ir.focus();
  for (const key of ["Control+Home", ...Array(5).fill("ArrowDown"), "Control+Enter"]) await page.keyboard.press(key);
  await expect(historyOn(page).getByRole("status")).toHaveText("Deleted by instsimplify.");
});

test("a hint asked for by key comes though the editor is redrawn meanwhile", async ({ play, page }) => {
  await play.open(counting, "dce");
  await play.ir.focus();
  for (const key of ["Control+Home", "End", ...Array(4).fill("ArrowLeft")]) await page.keyboard.press(key);
  await play.delayingEngine(async () => {
    for (const key of ["Control+i", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  });
  await expect(page.getByRole("tooltip")).toContainText("%p");
});

test("explains a value, a flag and a pass under the pointer", async ({ play, page }) => {
  await play.open(counting, "instsimplify");
  const tooltip = page.getByRole("tooltip");
  await hover(line(play.ir, "%i = phi"), "%i");
  await expect(tooltip).toContainText("starts at 0, and steps by 2 each time round %loop");
  await hover(line(play.output, "%next = add"), "nuw");
  await expect(tooltip).toHaveText(/^nuwNo unsigned wrap/);
  await hover(line(play.pipeline, "instsimplify"), "instsimplify");
  await expect(tooltip).toHaveText(/^instsimplify\w.*\.$/);
});

test("shows a move as a move, inline and side by side", async ({ play, page }) => {
  await play.open(counting, "instsimplify,loop-mssa(licm)");
  await play.button("Diff").click();
  await expect(play.output.locator(".cm-line.diff-moved")).toHaveText("%low = and i8 %x, 14");
  await expect(play.output.locator(".cm-line.diff-left mark")).toHaveText("%same");

  await page.getByLabel("Side by side").check();
  const before = page.getByRole("textbox", { name: "Result, before" });
  const after = page.getByRole("textbox", { name: "Result, after" });
  await expect(before).toContainText("%same = add");
  await expect(after).not.toContainText("%same");
  const top = async (side: Locator, text: string) =>
    Math.round((await line(side, text).boundingBox())?.y ?? Number.NaN);
  for (const text of ["br label %loop", "store volatile"]) expect(await top(before, text)).toBe(await top(after, text));
  await line(before, "%same = add").click(start);
  await expect(historyOn(page).getByRole("status")).toHaveText("Deleted by instsimplify.");
});

test("hides clutter from sight, but not from what is copied or downloaded", async ({ play, page }) => {
  await play.open(nullCheck, "sroa");
  const result = page.getByRole("textbox", { name: "Result" });
  await expect(result).toContainText(/noundef.*#dbg_value.*!dbg.*!tbaa/);
  for (const filter of ["debug info", "attributes", "metadata"]) await page.getByLabel(`Hide ${filter}`).check();
  await expect(result).not.toContainText(/!|#|noundef|Attrs/);
  await expect(result).toContainText("define dso_local i32 @first(ptr %0) {");

  const whole = optimizeNatively(nullCheck, "sroa");
  expect(await play.copied("Copy")).toBe(whole);
  const downloading = page.waitForEvent("download");
  await play.button("Download").click();
  expect((await (await (await downloading).createReadStream()).toArray()).join("")).toBe(whole);

  const copySelection = async () => {
    await page.keyboard.press("Control+c");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await line(result, "= load").click({ position: { x: 2, y: 8 } });
  await line(result, "= load").click({ position: { x: 400, y: 8 }, modifiers: ["Shift"] });
  expect(await copySelection()).toBe(/.*= load.*/.exec(whole)?.[0]);
  await page.keyboard.press("Control+a");
  expect(await copySelection()).toBe(whole);
});

const shifting = `define void @shift(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %to = getelementptr inbounds i32, ptr %a, i64 %next
  %v = load i32, ptr %from, !tbaa !{!1, !1, i64 0}
  store i32 %v, ptr %to
  store float 0.0, ptr %b, !tbaa !{!2, !2, i64 0}
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
!1 = !{!"int", !{!"root"}, i64 0}
!2 = !{!"float", !{!"root"}, i64 0}`;

test("says whether two accesses alias or depend on each other, and why", async ({ play, page }) => {
  await play.open(shifting, "aa-eval -print-all-alias-modref-info");
  await expect(page.getByText("NoAlias:\ti32* %from, i32* %to")).toBeVisible();
  await line(play.ir, "%from = ").click(start);
  await expect(historyOn(page)).toContainText("%from");
  await expect(play.button("Aliasing")).toBeHidden();

  // By pointer: the second click is in the IR.
  await line(play.ir, "%v = load").click(start);
  await play.button("Aliasing").click();
  const panel = page.getByRole("region", { name: "Aliasing" });
  await expect(panel).toContainText("Pick a second access");
  await line(play.ir, "store i32").click(start);
  await expect(panel.getByRole("button", { expanded: true })).toContainText("NoAlias consistent flow [1]");
  await expect(panel.getByRole("definition")).toHaveText([/4 bytes apart/, /one iteration after the first/]);
  await expect(play.ir.locator(".followed")).toHaveText([/load/, /store i32/]);

  // By keyboard, and again under another flag.
  await panel.getByRole("button", { expanded: true }).press("ArrowDown");
  await expect(panel.getByRole("definition").first()).toContainText('tags say "int" and "float"');
  await play.pipeline.fill("verify -enable-tbaa=false");
  await expect(panel.getByRole("button", { expanded: true })).toContainText("MayAlias");
  await panel.getByRole("button", { name: "History" }).press("Enter");
  await expect(play.button("Aliasing")).toBeFocused();

  // In the output.
  await line(play.output, "store float").click(start);
  await expect(historyOn(page)).toContainText("store float");
  await play.button("Aliasing").click();
  await expect(panel).toBeVisible();
  await line(play.output, "%v = load").click(start);
  await expect(play.output.locator(".followed")).toHaveText([/load/, /store float/]);
  await panel.getByRole("button", { expanded: true }).press("Escape");
  await expect(panel).toBeHidden();
});
