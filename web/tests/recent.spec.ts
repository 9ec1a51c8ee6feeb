// Work is never lost: the Recent dialog, several tabs, Undo and the history.

import type { Page } from "@playwright/test";
import { expect, identity, Playground, test } from "./fixtures";

async function newTab(play: Playground): Promise<Playground> {
  const tab = new Playground(await play.page.context().newPage(), play.site);
  await tab.page.goto(play.site);
  await tab.settled();
  return tab;
}

const recent = (page: Page) => page.getByRole("dialog", { name: "Recent" });
const items = (page: Page) => recent(page).getByRole("listitem");
const pickExample = (page: Page) => page.getByRole("combobox", { name: "Examples" }).selectOption({ index: 2 });

async function expectKept(play: Playground, texts: RegExp[]) {
  await play.button("Recent").click();
  await expect(items(play.page)).toHaveText(texts);
  await play.page.keyboard.press("Escape");
}

async function typeAtTop(play: Playground, text: string) {
  await play.ir.press("Control+Home");
  await play.ir.pressSequentially(text);
}

test("two tabs keep an experiment each, and the site opens on the one last edited", async ({ play, page }) => {
  await play.open(identity("f"), "mem2reg,dce");
  await play.ir.fill(identity("shared"));
  await expectKept(play, [/^@shared mem2reg,dce .*\d:\d\d/]);
  const second = await newTab(play);
  await typeAtTop(second, "; from the second\n");
  await second.page.close();
  await play.step(/^dce/).click();

  const third = await newTab(play);
  await expect(third.ir).toContainText("; from the second");
  await third.button("Recent").click();
  await expect(items(third.page)).toHaveCount(2);
  await items(third.page).last().getByText("@shared").click();
  await expect(third.output).toContainText("after dce on @shared");
  await expect(third.ir).not.toContainText("; from the second");
  await expect(page.getByRole("status")).toHaveCount(0);
});

test("an experiment stays one entry over reloads and visits, until other IR takes its place", async ({
  play,
  page,
}) => {
  await play.open(identity("f"), "dce");
  await typeAtTop(play, "; one\n");
  for (const come of [() => page.reload(), () => page.goto("about:blank").then(() => page.goto(play.site))]) {
    await come();
    await play.settled();
    await typeAtTop(play, "; more\n");
    await expectKept(play, [/^@f/]);
  }
  await page.goto("about:blank");
  await page.goto(play.site);
  await play.settled();
  await play.ir.fill(identity("other"));
  await expectKept(play, [/^@other/, /^@f/]);
});

test("Compare is no edit, and an edit in a lesson, a link or a file replaces nothing", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.ir.fill(identity("mine"));
  await pickExample(page);
  await play.button("Compare").click();
  await expectKept(play, [/^@mine/]);

  await play.open(identity("theirs"), "dce");
  await typeAtTop(play, ";\n");
  await page.goto(`${play.site}?lesson=ssa`);
  await expect(page.locator(".live").first()).toHaveAttribute("aria-current", "step");
  await play.pipeline.fill("instnamer");
  await page
    .locator(".ir input[type=file]")
    .setInputFiles({ name: "a.ll", mimeType: "text/plain", buffer: Buffer.from(identity("filed")) });
  await expect(play.output).toContainText("@filed");
  await expectKept(play, [/^@filed/, /instnamer/, /^@theirs/, /^@mine/]);
});

test("a comparison's second side is kept, although the comparison is closed", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.button("Compare").click();
  await play.button("Paste opt’s output").click();
  await page.getByRole("textbox", { name: "Output of opt" }).fill(identity("pasted"));
  await play.button("Compare").click();
  await expectKept(play, [/^@f dce/]);
  const other = await newTab(play);
  await other.button("Compare").click();
  await expect(other.page.getByRole("textbox", { name: "Output of opt" })).toContainText("@pasted");
});

test("an entry can be deleted and brought back, and only the stated number are kept", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await page.evaluate(() => {
    for (let time = 1; time <= 100; time++) {
      const linked = { ir: `define void @old${time}()`, passes: "" };
      localStorage.setItem(`optplay draft /site/ ${time}`, JSON.stringify({ key: `${time}`, time, linked }));
    }
  });
  await play.ir.fill(identity("new"));
  await play.button("Recent").click();
  await expect(recent(page)).toContainText("keeps the 100 experiments");
  await expect(items(page)).toHaveCount(100);
  await expect(items(page).last()).toContainText("@old2");

  const deleteFirst = () => items(page).first().getByRole("button", { name: "Delete" }).click();
  await deleteFirst();
  await expect(items(page).first()).toContainText("@old100");
  await recent(page).getByRole("button", { name: "Undo" }).click();
  await expect(items(page).first()).toContainText("@new");
  await deleteFirst();
  await page.keyboard.press("Escape");
  await play.button("Diff").click();
  await expect((await newTab(play)).ir).toContainText("@old100");
});

test("a duplicated tab is its own experiment", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await play.ir.fill(identity("original"));
  await play.copied("Copy link");
  // As Duplicate does, this copies the address, the tab's storage and the entry's state.
  await page.context().addInitScript(() => opener && history.replaceState(opener.history.state, ""));
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
  const duplicate = new Playground(popup, play.site);
  await expect(duplicate.output).toContainText("@original");
  await pickExample(page);
  await duplicate.ir.fill(identity("duplicate"));
  await expectKept(duplicate, [/^@duplicate/, /^@original/]);
  await page.goBack();
  await expect(play.output).toContainText("@original");
});

test("Undo does not reach past a reload, an example or Back", async ({ play, page }) => {
  const undoChangesNothing = async () => {
    await play.settled();
    for (const editor of [play.ir, play.pipeline]) {
      const before = await editor.innerText();
      await editor.press("Control+z");
      expect(await editor.innerText()).toBe(before);
    }
  };
  await play.open(identity("f"), "dce");
  await play.ir.fill(identity("mine"));
  await page.reload();
  await undoChangesNothing();
  await pickExample(page);
  await undoChangesNothing();
  await page.goBack();
  await expect(play.ir).toContainText("@mine");
  await undoChangesNothing();
  await typeAtTop(play, ";gone");
  await play.ir.press("Control+z");
  await expect(play.ir).toHaveText(/^define i32 @mine/);
});

test("the last keys before Back are kept, also when the history cannot be written", async ({ play, page }) => {
  await play.open(identity("f"), "dce");
  await pickExample(page);
  await page.evaluate(() => {
    history.replaceState = history.pushState = () => {
      throw new DOMException("Too many writes", "SecurityError");
    };
  });
  await play.ir.fill(identity("last"));
  await page.goBack();
  await expect(play.output).toContainText("@f");
  await page.goForward();
  await expect(play.output).toContainText("@last");
  await pickExample(page);
  await play.ir.fill(identity("unwritten"));
  await expectKept(play, [/^@unwritten/, /^@last/]);
});

test("typing and a flood of examples write the history fewer than 100 times in 30 seconds", async ({ play, page }) => {
  await page.clock.install();
  await play.open(identity("f"), "dce");
  const writes = await page.evaluateHandle(() => {
    const times: number[] = [];
    for (const method of ["pushState", "replaceState"] as const) {
      history[method] = (...args) => {
        times.push(performance.now());
        History.prototype[method].apply(history, args);
      };
    }
    return times;
  });
  for (let second = 0; second < 32; second += 2) {
    await page.getByRole("combobox", { name: "Examples" }).evaluate((select: HTMLSelectElement) => {
      for (const index of [1, 2, 3, 4, 5]) {
        select.selectedIndex = index;
        select.dispatchEvent(new Event("change"));
      }
    });
    await play.pipeline.fill(`dce,verify${",dce".repeat(second)}`);
    await page.clock.runFor(2000);
  }
  const times = await writes.jsonValue();
  const busiest = Math.max(...times.map((from) => times.filter((at) => at >= from && at < from + 30_000).length));
  expect(busiest).toBeGreaterThan(30);
  expect(busiest).toBeLessThan(100);
  await expect(page).toHaveURL(await play.copied("Copy link"));
});
