// A link gives back what its sender saw.

import { expect, identity, Playground } from "./fixtures";
import { fragment, test } from "./hosts";

/** Opens the page's link in a tab that has seen nothing else. */
async function received(play: Playground): Promise<Playground> {
  const link = await play.copied("Copy link");
  const other = new Playground(await play.page.context().newPage(), play.site);
  await other.page.goto(link);
  return other;
}

const box = ({ page }: Playground, name: string) => page.getByRole("checkbox", { name });
const search = ({ page }: Playground) => page.getByRole("searchbox");

test("the search, the chosen function, Changed only, side by side and the Hide filters", async ({ play, page }) => {
  await play.open(identity("first") + identity("second"), "mem2reg,dce,dce");
  await search(play).fill("seco");
  await search(play).press("Enter");
  await search(play).fill("dc");
  await play.button("Diff").click();
  const ticked = ["Changed only", "Side by side", "Hide debug info", "Hide metadata"];
  for (const name of ticked) await box(play, name).check();

  const other = await received(play);
  for (const name of ticked) await expect(box(other, name)).toBeChecked();
  await expect(box(other, "Hide attributes")).not.toBeChecked();
  await expect(search(other)).toHaveValue("dc");
  await expect(other.output).toContainText("Only @second is shown");
  await expect(other.output.getByRole("textbox", { name: "Result, before" })).toContainText("alloca");

  // An example is set as the reader likes it, and a link as its sender did.
  await page.getByRole("combobox", { name: "Examples" }).selectOption({ index: 1 });
  await expect(search(play)).toHaveValue("");
  await expect(box(play, "Hide metadata")).toBeChecked();
  await page.goto(play.site + fragment({ ir: identity("f"), passes: "dce", look: "later=1&toString=x" }));
  await expect(box(play, "Hide metadata")).not.toBeChecked();
});

test("a comparison's side, and the step, view and search of each pipeline", async ({ play, page }) => {
  await page.goto(play.site + fragment({ ir: identity("f"), passes: "dce", compare: true, with: "mem2reg,instnamer" }));
  const stepOf = (side: string, name: RegExp) =>
    page.getByRole("tree", { name: `Passes of ${side}` }).getByRole("treeitem", { name });
  await stepOf("A", /^dce/).click();
  await stepOf("B", /^mem2reg/).click();
  await play.button("Diff").click();
  await search(play).last().fill("mem");
  const before = await play.copied("Copy link");

  const other = await received(play);
  await expect(other.output).toContainText("after mem2reg on @f");
  await expect(other.button("Output of B")).toHaveAttribute("aria-pressed", "true");
  await expect(other.button("Diff")).toHaveAttribute("aria-pressed", "true");
  await expect(search(other).last()).toHaveValue("mem");
  await other.button("Output of A").click();
  await expect(other.output).toContainText("after dce on @f");

  // The runs are made already, and the link still decides.
  await stepOf("B", /^mem2reg/).press("Home");
  await play.button("Difference").click();
  await play.copied("Copy link");
  await page.goto(before);
  await expect(play.output).toContainText("after mem2reg on @f");
});

test("the loop that was picked in a large graph", async ({ play, page }) => {
  const chain = Array.from({ length: 200 }, (_, i) => `br label %b${i}\nb${i}:\n`).join("");
  const loop = (name: string) =>
    `br label %${name}\n${name}:\nbr i1 %c, label %${name}, label %${name}.end\n${name}.end:\n`;
  const ir = `define void @f(i1 %c) {\nentry:\n${loop("one")}${loop("two")}${chain}ret void\n}`;
  await page.goto(play.site + fragment({ ir, passes: "", view: "graph" }));
  await play.output.getByRole("button", { name: /at %two/ }).click();
  const blocks = ["%one.end", "%two", "%two.end"];
  await expect(play.output.locator("svg .name")).toHaveText(blocks);
  const other = await received(play);
  await expect(other.output.locator("svg .name")).toHaveText(blocks);
  await other.output.getByRole("combobox", { name: "Loop" }).selectOption("All blocks");
  await expect(other.output).toContainText("too large to read");
});

test("an undone repair", async ({ play }) => {
  await play.open(`\`\`\`llvm\n${identity("f")}\`\`\``, "dce");
  await play.button("Undo").click();
  const other = await received(play);
  await expect(other.page.getByText("Repair is off")).toBeVisible();
  await expect(other.page.getByRole("alert")).toContainText("Line 1");
});

test("the Embed form keeps the step and the view", async ({ play, page }) => {
  const step = { name: "dce", unit: '@"g #1"', nth: 1 };
  const ir = identity("f") + identity('"g #1"');
  await page.goto(play.site + fragment({ ir, passes: "dce,mem2reg,dce", step, view: "module" }));
  await play.button("Share").click();
  await play.button("Embed").click();
  const markup = await play.copied("Copy text");
  await page.route("**/docs.html", (route) => route.fulfill({ contentType: "text/html", body: markup }));
  await page.goto(`${play.site}docs.html`);
  await page.getByRole("button", { name: "Explore" }).click(); // which only an embed with a true seal has
  await expect(page.locator("option:checked")).toHaveText('dce on @"g #1"');
  await expect(page.getByRole("textbox", { name: "Result" })).toHaveText(/@f.*ret i32 %x.*@"g #1".*ret i32 %x/);
});

test("a link opens although its = or its # was escaped", async ({ play, page }) => {
  const packed = (name: string) => fragment({ ir: identity(name), passes: "dce" });
  for (const [name, rest] of Object.entries({
    equals: packed("equals").replace("=", "%3D"),
    hash: packed("hash").replace("#", "%23"),
    both: encodeURIComponent(packed("both")),
    plain: `#ir%3D${encodeURIComponent(identity("plain"))}&passes%3Ddce`,
  })) {
    await page.goto(play.site + rest);
    await expect(play.output).toContainText(`@${name}`);
    await expect(play.pipeline).toHaveText("dce");
  }
});

test("the Share dialog says why there is no link yet", async ({ play, page }) => {
  const [dialog, link] = [page.getByRole("dialog"), page.getByRole("textbox", { name: "Link" })];
  await page.route("**/optplay.pack", (route) => route.fulfill({ status: 503 }));
  await play.open(identity("f"), "dce");
  await play.button("Share").click();
  await expect(dialog).toContainText(/no link yet.*could not be loaded/);
  await page.unrouteAll();
  await dialog.getByRole("button", { name: "Try again" }).click();
  await expect(link).toHaveValue(/#v1=/);
  await page.keyboard.press("Escape");

  await play.delayingEngine(async () => {
    await play.ir.fill(identity("g"));
    await play.button("Share").click();
    await expect(dialog).toContainText(/no link yet.*busy/);
    await expect(dialog.getByRole("button", { name: "Copy link" })).toBeDisabled();
  });
  await expect(link).toHaveValue(/#v1=/);
});
