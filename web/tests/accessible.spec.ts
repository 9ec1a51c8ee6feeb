// Every view passes axe and fits its window, and the keyboard reaches everything.

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { leaveScene, scenes } from "./scenes";

/** Most of axe's time goes on the colours of the IR's words, so they are checked only in the scenes that vary them. */
const scenesOfText = ["first visit", "errors", "diff", "side by side", "history", "compare"];

async function violations(page: Page, scene: string, rules?: string[]) {
  const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
  if (scene !== "errors") axe.exclude(".pane.ir .cm-scroller");
  if (!scenesOfText.includes(scene)) axe.exclude(".pane.output .cm-scroller");
  if (rules) axe.withRules(rules);
  return (await axe.analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
}

const parts = "button, select, input, a, h1, h2, h3, p, label, .editor";

/** Lists what sticks out of the window, or ends in an ellipsis. A drawing is dragged, and a name may be of any length. */
function cutOff(elements: Element[]): string[] {
  const isCut = (element: Element) => {
    const { left, right, width } = element.getBoundingClientRect();
    const hasEllipsis =
      getComputedStyle(element).textOverflow === "ellipsis" && element.scrollWidth > element.clientWidth;
    return width > 0 && (left < 0 || right > innerWidth || hasEllipsis);
  };
  return elements
    .filter((each) => !each.matches(".drawing *, input[readonly]") && isCut(each))
    .map((each) => each.outerHTML);
}

test("every view passes axe and fits, in a light window and on a dark phone", async ({ play, page }) => {
  test.setTimeout(600_000);
  for (const [name, enter] of Object.entries(scenes)) {
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.emulateMedia({ colorScheme: "light", reducedMotion: "reduce" });
    await test.step(name, () => enter(play));
    expect.soft(await violations(page, name), name).toEqual([]);

    // The markup is the same there, so only what depends on colour and size is looked at again.
    await page.setViewportSize({ width: 320, height: 640 });
    await page.emulateMedia({ colorScheme: "dark" });
    const rules = ["color-contrast", "scrollable-region-focusable"];
    expect.soft(await violations(page, name, rules), `${name}, on a phone`).toEqual([]);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), name).toBe(320);
    await expect.soft.poll(() => page.locator(parts).evaluateAll(cutOff), name).toEqual([]);
    await leaveScene(play);
  }
});

test("Tab reaches every control, each shows that it has the focus, and a dialog gives it back", async ({
  play,
  page,
}) => {
  await scenes["first visit"]?.(play);
  const stops = await page
    .locator("button:enabled:not(.switch), select, input, [tabindex='0']")
    .filter({ visible: true })
    .count();
  const reached = new Set<string>();
  for (let i = 0; i < stops; i++) {
    await page.keyboard.press("Tab");
    const { html, isMarked } = await page.locator(":focus").evaluate((element) => {
      // An editor is marked by its frame or its pane's heading, and the tree by its selected row.
      const frame =
        element.matches(".cm-content") && (element.closest(".pane")?.firstElementChild ?? element.closest(".editor"));
      const style = getComputedStyle(frame || (element.querySelector("[aria-selected=true]") ?? element));
      return { html: element.outerHTML, isMarked: (frame ? style.boxShadow : style.outlineStyle) !== "none" };
    });
    expect(isMarked, html).toBe(true);
    reached.add(html);
  }
  expect(reached.size).toBe(stops);

  for (const name of ["Help", "Share", "Reduce"]) {
    await play.button(name).press("Enter");
    await expect(page.getByRole("dialog", { name }).locator(":focus")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(play.button(name)).toBeFocused();
  }
});

test("a tree keeps its rows in a small window, and beside a lesson and a notice", async ({ play, page }) => {
  const rowsOf = (tree: Element) => tree.clientHeight / (tree.querySelector(".step")?.clientHeight ?? Number.NaN);
  await page.setViewportSize({ width: 1000, height: 700 });
  await scenes["first visit"]?.(play);
  // It shares its column with the source and the IR, or with the IR alone.
  expect(await play.tree.evaluate(rowsOf)).toBeGreaterThanOrEqual(5);
  await page.getByRole("combobox", { name: "Language" }).selectOption("LLVM IR");
  await expect.poll(() => play.tree.evaluate(rowsOf)).toBeGreaterThanOrEqual(10);

  await page.setViewportSize({ width: 1280, height: 720 });
  await scenes["lesson with a comparison"]?.(play);
  await expect(play.button("Run mem2reg first")).toBeInViewport({ ratio: 1 });
  expect(await page.getByRole("tree", { name: "Passes of A" }).evaluate(rowsOf)).toBeGreaterThanOrEqual(4);
});
