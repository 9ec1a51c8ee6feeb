// The Reduce button: a failure, a pattern, stopping, and the way back.

import type { Page } from "@playwright/test";
import { expect, identity, manyFunctions, optplay, test } from "./fixtures";

const scaling = `${identity("first")}
define i32 @scale(i32 %x, i32 %y) {
  %slot = alloca i32
  store i32 8, ptr %slot
  %factor = load i32, ptr %slot
  %product = mul i32 %x, %factor
  %mixed = xor i32 %product, %y
  ret i32 %mixed
}
`;

const pattern = (page: Page) => page.getByRole("textbox", { name: "Regular expression" });
const outcome = (page: Page) => page.getByRole("status").filter({ hasText: /reduced/i });

test("a crash is reduced from its notice, ends with a link, and Undo brings everything back", async ({
  play,
  page,
}) => {
  const passes = "default<O2>,function(trigger-crash-function)";
  await play.open(scaling, passes);
  await play.button("Reduce it").click();
  await expect(outcome(page)).toContainText(/Reduced 1\d\d passes and 11 instructions to 1 pass and 1 instruction\./);
  await expect(play.pipeline).toHaveText("trigger-crash-function");
  await expect(page.getByRole("alert")).toContainText("trigger-crash-function failed");
  expect(optplay(["link", "-d", await play.copied("Copy its link")])).toMatch(
    /'trigger-crash-function'[^}]*ret void\n}\n$/,
  );

  await play.button("Undo").click();
  await expect(play.pipeline).toHaveText(passes);
  expect(optplay(["link", "-d", await play.copied("Copy link")])).toContain(scaling);
});

test("a pattern shrinks a preset, and both Back and the editor's undo lead to the original", async ({ play, page }) => {
  await play.open(scaling, "default<O2>");
  await play.button("Reduce").click();
  await expect(page.getByRole("radio", { name: /fails in the same way/ })).toBeDisabled();
  await expect(pattern(page)).toBeFocused();
  for (const [text, refusal] of [
    ["shl (", "Invalid regular expression"],
    ["frem", "nothing to reduce: the output does not match"],
  ] as const) {
    await pattern(page).fill(text);
    await pattern(page).press("Enter");
    await expect(page.getByRole("alert")).toContainText(refusal);
  }
  await pattern(page).fill("= shl .*, 3$");
  await pattern(page).press("Enter");
  await expect(outcome(page)).toContainText("to 1 pass and 2 instructions");
  await expect(play.output).toContainText("shl");
  await expect(play.ir).not.toContainText("shl");

  await play.ir.press("ControlOrMeta+z");
  await expect(play.ir).toContainText("@first");
  await page.goBack();
  await expect(play.pipeline).toHaveText("default<O2>");
  await expect(play.ir).toContainText("%factor = load");
});

test("progress is shown, and Stop keeps the best so far and frees the engine", async ({ play, page }) => {
  await play.open(manyFunctions(400), "mem2reg");
  await play.button("Reduce").click();
  // Half of the functions must stay, which leaves thousands of tries to make.
  await pattern(page).fill("@f0\\([^@]*(?:@[^@]*77[^@]*){199}");
  await play.button("Start").click();
  await expect(page.getByRole("dialog")).toContainText(/and (1,\d{3}|\d{3}) instructions left/);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await play.button("Stop and keep").click();
  await expect(outcome(page)).toContainText("Stopped early, having reduced 1 pass and 2,000 instructions to");
  await play.settled();
  await expect(page.getByRole("contentinfo")).not.toContainText("2,000 →");
  await expect(play.output).toContainText("@f0");
});
