// The Steps tab.

import { readFileSync } from "node:fs";
import { expect, type Playground, test } from "./fixtures";

const inputOf = (lesson: string) =>
  /```llvm\n([^`]+)/.exec(readFileSync(new URL(`../../lessons/${lesson}.md`, import.meta.url), "utf8"))?.[1] ?? "";

const sentence = (play: Playground) => play.output.locator(".steps-sentence");
const block = (play: Playground, name: string) => play.output.getByRole("group", { name: new RegExp(`^${name}\\b`) });
const list = (play: Playground, name: string) => play.output.getByRole("combobox", { name });

test("step through mem2reg by keyboard, play it, and come back to the same step by link", async ({ play, page }) => {
  await play.open(inputOf("19-inside-a-pass"), "mem2reg,simplifycfg,adce");
  await play.step(/simplifycfg/).click();
  await expect(play.button("Graph")).toBeVisible();
  await expect(play.button("Steps")).toBeHidden();
  await play.step(/mem2reg/).click();
  await play.button("Steps").click();
  await expect(block(play, "%body")).toContainText("store i32 %dec, ptr %n");

  await list(play, "Phase").selectOption({ label: "%n: phis" });
  await expect(block(play, "%test")).toContainText("+%n.0 = phi i32");
  await play.output.getByRole("application").press("ArrowLeft");
  await expect(sentence(play)).toContainText("%test is on the dominance frontier");
  await expect(block(play, "%test")).not.toContainText("%n.0");

  await page.keyboard.press("End");
  await expect(block(play, "%done")).not.toContainText("load");
  await page.keyboard.press("Space");
  await expect(play.output.getByRole("slider")).toHaveValue(/^[2-9]$/);
  await play.button("Pause").click();

  await play.output.getByRole("slider").fill("15");
  await expect(sentence(play)).toContainText("The phi %n.0 is now the value of %n.");
  await expect(play.output.getByRole("row", { name: "%n %n.0" })).toHaveAttribute("aria-current", "true");
  await expect(block(play, "%test")).toBeInViewport({ ratio: 0.9 });
  await page.reload();
  await expect(sentence(play)).toContainText("The phi %n.0 is now the value of %n.");

  await play.step(/adce/).click();
  await expect(sentence(play)).toContainText("Every instruction is taken for dead");
  await play.step(/simplifycfg/).click();
  await play.button("mem2reg on @sum").click();
  await expect(play.button("Step back")).toBeDisabled();
});

test("another order of visits changes the count of iterations, and not the sets", async ({ play, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${play.site}?lesson=dataflow&step=2`);
  await expect(sentence(play)).toContainText("Iteration 4 changed nothing");
  await expect(list(play, "Order of visits")).toHaveValue("postorder");
  const solved = await block(play, "%done").textContent();
  expect(solved).toContain("IN   {d1, d2, d3, d4, d5}");
  await list(play, "Order of visits").selectOption("reverse-postorder");
  await expect(play.output.getByRole("status")).toHaveText("3 iterations");
  await expect(sentence(play)).toContainText("Iteration 3 changed nothing");
  expect(await block(play, "%done").textContent()).toBe(solved);
  await play.button("Share").click();
  await play.button("opt command").click();
  await expect(page.getByRole("textbox", { name: "opt command" })).toHaveValue(/^optplay -S -passes=/);
  await expect(page.getByRole("dialog")).toContainText("a pass that LLVM lacks");
});
