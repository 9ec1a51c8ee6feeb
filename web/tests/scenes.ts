// Every view and dialog of the page, and the way to each.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import type { Linked } from "../engine/protocol";
import { expect, type Playground } from "./fixtures";
import { withLinkedLines } from "./linked";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const weigh = read("../examples/weigh.ll");
const loopPasses = "mem2reg,gvn,instcombine,loop-mssa(loop-rotate,licm),simplifycfg";

async function open(play: Playground, linked: Partial<Linked> = {}) {
  const json = JSON.stringify({ ir: weigh, passes: loopPasses, ...linked });
  await play.page.goto(`${play.site}#v1=${deflateSync(json).toString("base64url")}`);
  await play.settled();
}

const shows = (play: Playground, selector: string) => expect(play.page.locator(selector).first()).toBeVisible();

async function openLesson(play: Playground, name: string, step: number) {
  await play.page.goto(`${play.site}?lesson=${name}`);
  await play.page
    .locator(".live")
    .nth(step - 1)
    .click();
  await play.settled();
}

export const scenes: Record<string, (play: Playground) => Promise<void>> = {
  async "first visit"(play) {
    await play.page.goto(play.site);
    await expect(play.output).toContainText("phi");
  },
  async errors(play) {
    await open(play);
    await play.ir.fill(weigh.replace("alloca", "aloca"));
    await shows(play, ".ir .error");
    await play.pipeline.fill("sroa,globaldce");
    await play.pipeline.blur();
    await shows(play, ".pipeline .error");
  },
  async source(play) {
    await open(play, { ir: read("clang/locals.ll"), source: { text: read("clang/locals.c"), language: "c" } });
    await play.page.getByRole("textbox", { name: "Flags" }).fill("-ffast-math");
    await shows(play, ".source + .info");
  },
  async "a line's history"(play) {
    await open(play, withLinkedLines);
    await play.page.locator(".line-signs .missed").click();
    await shows(play, ".of-line .survivors");
  },
  async completion(play) {
    await open(play);
    await play.pipeline.fill("sroa,loop-");
    await play.pipeline.press("Control+Space");
    await shows(play, ".cm-tooltip-autocomplete");
  },
  async repairs(play) {
    await open(play, { ir: `See:\n\`\`\`llvm\n${read("../examples/ssa.ll")}\`\`\`\n`, passes: "-mem2reg -frobnicate" });
    await shows(play, ".ir .info");
  },
  async "nothing happened"(play) {
    await open(play, { ir: read("clang/fill.ll"), passes: "mem2reg,licm" });
    await play.button("Remove optnone").click();
    await expect(play.button("Run loop-rotate first")).toBeEnabled();
  },
  async options(play) {
    await open(play, { showAnalyses: true, checkEach: true, off: "gvn#1" });
    await play.page.getByRole("button", { name: /^Options/ }).click();
  },
  async proof(play) {
    await open(play, { ir: read("../../check/testdata/pairs.ll").split("; Too hard")[0], passes: "", view: "proof" });
    await shows(play, ".proof-sides");
  },
  async diff(play) {
    await open(play, { view: "diff" });
    await play.step(/^licm/).click();
    await shows(play, ".diff-moved");
  },
  async "side by side"(play) {
    await open(play, { view: "diff" });
    await play.step(/^instcombine/).click();
    await play.page.getByRole("checkbox", { name: "Side by side" }).check();
    await shows(play, ".sides .diff-added");
  },
  async history(play) {
    await open(play);
    await play.ir.locator(".cm-line", { hasText: " mul " }).first().click();
    await play.page.locator(".history .event").last().click();
    await shows(play, ".output .followed");
  },
  async aliasing(play) {
    await open(play);
    await play.ir
      .locator(".cm-line", { hasText: "store " })
      .first()
      .click({ position: { x: 36, y: 8 } });
    await play.button("Aliasing").click();
    await play.page.locator(".accesses .event").nth(1).click();
    await shows(play, ".findings");
  },
  async hint(play) {
    await open(play);
    await play.output
      .locator(".cm-line", { hasText: "= phi" })
      .first()
      .hover({ position: { x: 36, y: 8 } });
    await shows(play, ".hint");
  },
  async "control flow"(play) {
    await open(play, { view: "graph/loops" });
    await play.step(/^loop-rotate/).click();
    await shows(play, ".drawing .added");
  },
  async dominators(play) {
    await open(play, { ir: read("../examples/ssa.ll"), passes: "mem2reg", view: "graph/dominators" });
    await shows(play, ".drawing .strong");
  },
  async steps(play) {
    await open(play, { view: "steps/30", step: { name: "mem2reg", unit: "@weigh" } });
    await shows(play, ".steps .old");
  },
  async dataflow(play) {
    await open(play, { passes: "print<reaching-definitions>", view: "steps/12" });
    await shows(play, ".steps .state");
  },
  async run(play) {
    await open(play, { view: "run" });
    await shows(play, ".run-sides");
  },
  async compare(play) {
    await open(play, { passes: "mem2reg,loop-mssa(licm)", compare: true, with: "mem2reg,loop-mssa(loop-rotate,licm)" });
    await shows(play, ".difference .diff-added");
  },
  async "compare with opt"(play) {
    await open(play, { passes: "mem2reg", compare: true, withPasted: true, withOutput: weigh });
    await shows(play, ".difference .diff-added");
  },
  async rules(play) {
    await open(play);
    await play.button("Rules").click();
    await play.button("Start from an example").click();
    await shows(play, ".rules .error");
    await shows(play, ".rules .info");
  },
  async share(play) {
    await open(play);
    await play.button("Share").click();
    await shows(play, "dialog [role=img]");
  },
  async "share as text"(play) {
    await open(play);
    await play.button("Share").click();
    await play.button("Markdown").click();
    await shows(play, "dialog textarea");
  },
  async recent(play) {
    await open(play, { compare: true, with: "default<O2>" });
    await play.ir.fill(weigh + read("../examples/ssa.ll"));
    await play.page.getByRole("combobox", { name: "Examples" }).selectOption({ index: 2 });
    await play.pipeline.fill("sroa");
    await play.button("Recent").click();
    await shows(play, "dialog li + li");
  },
  async help(play) {
    await open(play);
    await play.button("Help").click();
  },
  async crash(play) {
    await open(play, { passes: "mem2reg,trigger-crash-function" });
    await shows(play, ".passes .error");
  },
  async reduce(play) {
    await open(play);
    await play.button("Reduce").click();
  },
  async lessons(play) {
    await open(play);
    await play.button("Lessons").click();
    await shows(play, ".contents");
  },
  async lesson(play) {
    await openLesson(play, "peepholes", 2);
    await shows(play, ".rules .error");
  },
  async "lesson with a comparison"(play) {
    await openLesson(play, "pass-order", 2);
    await shows(play, ".difference .diff-added");
  },
  async presenting(play) {
    await open(play);
    await play.button("Present").click();
    await play.button("Show result").click();
    await shows(play, ".output .cm-line");
  },
  async "presenting a lesson"(play) {
    await openLesson(play, "ssa", 1);
    await play.button("Present").click();
    await shows(play, ".curtain");
  },
  async embeds(play) {
    await play.page.goto(`${play.site}gallery.html`);
    await expect(play.page.locator("opt-play").first()).toContainText("phi");
  },
};

/** Clears the stage. It keeps the page where it can, since starting the engine costs more than any scene. */
export async function leaveScene({ page }: Playground) {
  await page.mouse.move(0, 0);
  await page.keyboard.press("Escape");
  const lasting = page.locator(".history, .sides, .rules:not([hidden]), .lesson");
  if ((await lasting.count()) > 0) await page.goto("about:blank");
}
