// From a keystroke to the repainted output, on each experiment of the lessons.

import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { Linked } from "../engine/protocol";
import { openEngine } from "../tests/driver";
import { Playground } from "../tests/fixtures";
import { fragment, type Host, repository, test } from "../tests/hosts";
import { median, percentile, report, rounded } from "./figures";
import { outputShowing } from "./painted";

const keys = "abcde";
/** Milliseconds from one result to the next key. */
const pause = 60;

const firstLine = (typed: string) => `source_filename = "lesson${typed}"`;

interface Seen {
  lastKey: number;
  longTasks: number[];
}

async function lessonInputs(page: Page, host: Host) {
  const engine = await openEngine(page, host);
  const inputs = new Map<string, { lesson: string; experiment: Linked }>();
  for (const lesson of readdirSync(`${repository}lessons`).filter((file) => /^\d.*\.md$/.test(file))) {
    const text = readFileSync(`${repository}lessons/${lesson}`, "utf8");
    const reading = await engine.evaluate((ask, text) => ask("readLesson", { text }), text);
    for (const { ir, passes, rules } of reading?.steps?.map((step) => step.experiment) ?? []) {
      // The keys will go into the module's name, so that each one changes the output and none breaks the input.
      const named = `${firstLine("")}\n${ir.replace(/^source_filename.*/m, "")}`;
      const experiment = { ir: named, passes, rules };
      // A step that shows an error has no output to repaint.
      const outcome = await engine.evaluate((ask, input) => ask("run", input), { ...experiment, repair: true });
      if (outcome?.result && !outcome.result.failure) inputs.set(passes + ir, { lesson, experiment });
    }
  }
  return [...inputs.values()];
}

function watch(): Seen {
  const seen: Seen = { lastKey: 0, longTasks: [] };
  addEventListener("keydown", (event) => Object.assign(seen, { lastKey: event.timeStamp }), { capture: true });
  const observer = new PerformanceObserver((list) => seen.longTasks.push(...list.getEntries().map((e) => e.duration)));
  observer.observe({ type: "longtask" });
  return seen;
}

test("typing", async ({ page, host }) => {
  const inputs = await lessonInputs(page, host);
  const play = new Playground(page, host.url);
  await page.goto(host.url);
  await play.settled();
  const seen = await page.evaluateHandle(watch);
  const byLesson = new Map<string, number[]>();
  const longTasks: number[] = [];
  for (const { lesson, experiment } of inputs) {
    await page.goto(host.url + fragment(experiment));
    await page.evaluate(outputShowing, firstLine(""));
    await play.settled();
    await play.ir.focus();
    for (const key of ["Control+Home", "End", "ArrowLeft"]) await page.keyboard.press(key);
    await seen.evaluate(({ longTasks }) => longTasks.splice(0));
    const times = byLesson.get(lesson) ?? [];
    for (const [i, key] of [...keys].entries()) {
      const painted = page.evaluate(outputShowing, firstLine(keys.slice(0, i + 1)));
      await page.waitForTimeout(pause);
      await page.keyboard.press(key);
      times.push((await painted) - (await seen.evaluate(({ lastKey }) => lastKey)));
    }
    byLesson.set(lesson, times);
    longTasks.push(...(await seen.evaluate(({ longTasks }) => longTasks)));
  }
  const rows = [...byLesson, ["all", [...byLesson.values()].flat()] as const].map(([name, times]) => [
    name,
    { keys: times.length, "median ms": rounded(median(times)), "95% ms": rounded(percentile(times, 0.95)) },
  ]);
  report("From a keystroke to the repainted output", Object.fromEntries(rows));
  console.log(`Main-thread tasks of over 50 ms: ${longTasks.length}, the longest ${Math.max(0, ...longTasks)} ms`);
});
