// Peephole rules of the user's own.

import { expect, test } from "./fixtures";

const ir = `define i32 @f(i32 %x) {
  %half = sdiv i32 %x, 2
  %eight = mul i32 %half, 8
  ret i32 %eight
}
`;

test("a right rule runs, a wrong one gets a counterexample, and the link and the draft hold both", async ({
  play,
  page,
}) => {
  await play.open(ir, "dce");
  await play.button("Rules").click();
  await play.button("Start from an example").click();
  const pane = page.getByRole("region", { name: "Your rules" });
  await expect(pane).toContainText("1 right at the widths tried, 1 refused");
  await expect(pane.getByRole("list", { name: "Right rules" })).toContainText("proved at i8, i16, i32 and i64");
  await expect(pane.getByRole("alert")).toContainText(/Line 7.*div-to-shift is wrong: i\d %x = /);
  await expect(pane.locator(".cm-lintRange-error").first()).toContainText("sdiv");

  await play.button("Add it to the pipeline").click();
  await expect(play.pipeline).toHaveText("dce,rules");
  await expect(play.output).toContainText("%eight = shl i32 %half, 3");
  await expect(play.output).toContainText("%half = sdiv i32 %x, 2");
  await expect(play.output).toContainText("rewritten by mul-to-shift");

  for (const address of [await play.copied("Copy link"), play.site]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(pane).toContainText("1 right at the widths tried, 1 refused");
    await expect(play.output).toContainText("%eight = shl i32 %half, 3");
  }
});

test("a long check gives way to the next edit, and rules alone make a draft", async ({ play, page }) => {
  await play.open(ir, "rules");
  await play.button("Rules").click();
  const pane = page.getByRole("region", { name: "Your rules" });
  const editor = pane.getByRole("textbox");
  const any = "add|sub|mul|and|or|xor";
  await editor.fill(`rule slow: It has 216 variants.\n  ${any} (${any} (${any} %x, %y), %z), poison => poison`);
  await expect(pane).toContainText("Checking…");
  await editor.press("ControlOrMeta+a");
  await page.keyboard.insertText("rule typo: Oops.\n  mull %x, 1 => %x");
  await expect(pane.getByRole("alert")).toContainText(/Line 2.*expected an operation/);

  await page.goto("about:blank");
  await page.goto(play.site);
  await expect(editor).toContainText("mull %x, 1");
});
