// The Run view: a call before and after a step, undefined behaviour, endless loops, counts and profiles.

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, identity, test } from "./fixtures";

const violations = async (page: Page) => (await new AxeBuilder({ page }).analyze()).violations;

function partsOf(page: Page) {
  return {
    call: page.getByRole("textbox", { name: "Call" }),
    outcome: page.getByRole("region", { name: "Outcome" }),
    before: page.getByRole("region", { name: /^Before / }),
    after: page.getByRole("region", { name: /^After / }),
  };
}

test("a call is made before and after any step, and a link holds it", async ({ play, page }) => {
  const { call, outcome, before, after } = partsOf(page);
  await play.open(identity("f"), "mem2reg,dce");
  await play.button("Run").click();
  await expect(call).toHaveValue("@f(5)");
  await call.fill("@f(-12)");
  await expect(before).toContainText("Returned i32 -125 instructions executed");
  await expect(after).toContainText("Returned i32 -121 instruction executed (4 fewer)");
  await expect(outcome).toContainText("Both do the same.");

  await play.step(/^dce/).click();
  await expect(before).toContainText(/^Before dce.*2 instructions executed/);
  await page.goto(await play.copied("Copy link"));
  await page.reload();
  await expect(call).toHaveValue("@f(-12)");
  await expect(after).toContainText("After dceReturned i32 -12");

  await call.fill("@f(1, 2)");
  await expect(play.output.getByRole("alert")).toContainText("takes 1, not 2, arguments");
  await expect(after).toContainText("i32 -12");
  await call.fill("@g(1)");
  await play.button("Make up a call").click();
  await expect(after).toContainText("Returned i32 5");
});

const careless = `@text = constant [9 x i8] c"<b>go</b>"
declare i32 @putchar(i32)
define i8 @at(i64 %i) {
  %p = getelementptr i8, ptr @text, i64 %i
  %c = load i8, ptr %p
  ret i8 %c
}
define void @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c = call i8 @at(i64 %i)
  %wide = zext i8 %c to i32
  call i32 @putchar(i32 %wide)
  %next = add i64 %i, 1
  br label %loop
}`;

test("undefined behaviour has its instruction and its calls, on a phone too", async ({ play, page }) => {
  const { before, outcome } = partsOf(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await play.open(careless, "inline");
  await play.button("Run").click();
  await expect(before).toContainText("Undefined behaviour");
  await expect(before).toContainText("In @at, line 5%c = load i8, ptr %p");
  await expect(before).toContainText("Called from @main, line 13%c = call i8 @at(i64 %i)");
  await expect(before).toContainText("Printed<b>go</b>");
  await expect(outcome).toContainText("the passes may make it do anything");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(await violations(page)).toEqual([]);
});

const spin = `define void @spin(i1 %forever) {
entry:
  br label %loop
loop:
  br i1 %forever, label %loop, label %done
done:
  ret void
}`;

test("an endless loop can be cancelled, and otherwise ends with a message", async ({ play, page }) => {
  const { call, before } = partsOf(page);
  await play.open(spin, "");
  // Cancel is pressed the moment that it appears, so that no run can be too quick for the test.
  await play.output.evaluate((output) => {
    new MutationObserver((_, observer) => {
      const cancel = [...output.querySelectorAll("button")].find(({ textContent }) => textContent === "Cancel");
      if (cancel) observer.disconnect();
      cancel?.click();
    }).observe(output, { childList: true, subtree: true });
  });
  await play.button("Run").click();
  await expect(play.output).toContainText("Cancelled.");
  await play.button("Run again").click();
  await expect(before).toContainText(/Stopped: .* limit of 50000000 steps/);
  await call.fill("@spin(false)");
  await expect(before).toContainText("Returned");
});

test("counts lie over the graph, and their profile changes what a pass does", async ({ play, page }) => {
  const { call, after } = partsOf(page);
  const graph = page.getByRole("application");
  await page.goto(`${play.site}?lesson=profiles&step=2`);
  await expect(after).toContainText("Returned i32 7000");
  await call.fill("@train(2000)");
  await expect(after).toContainText("Returned i32 14000");
  await play.button("Show counts on the graph").click();
  await expect(graph).toContainText("ran 2,000×");
  await play.output.getByRole("combobox", { name: "Moment" }).selectOption("before");
  await expect(play.output.locator(".graph")).toHaveAttribute("aria-busy", "false");
  await expect(graph).toContainText("ran 2,000×");
  await play.button("Run").click();
  await expect(call).toHaveValue("@train(2000)");
  await play.button("Graph").click();
  await page.goto(await play.copied("Copy link"));
  await page.reload();
  await expect(graph).toContainText("1,999×");

  await page.goto(`${play.site}?lesson=profiles&step=2`);
  await play.button("Write the profile into the IR").click();
  await expect(play.ir).toContainText("label %done, !prof");
  await expect(play.output).toContainText("Nothing changed here");
  await play.button("Undo the profile").click();
  await expect(play.ir).not.toContainText("!prof");
  await expect(play.output).toContainText("Both do the same.");
});
