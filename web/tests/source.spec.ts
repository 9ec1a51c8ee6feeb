// C and C++ in the input pane: compiling, detaching, and links that hold source.

import { execFileSync } from "node:child_process";
import { deflateSync, inflateSync } from "node:zlib";
import type { Linked } from "../engine/protocol";
import { expect, identity, type Playground, test } from "./fixtures";

const twice = "int twice(int x) {\n  return x + x;\n}\n";
const twiceIR = "define i32 @twice(i32 %x) {\n  %add = add nsw i32 %x, %x\n  ret i32 %add\n}\n";

function parts({ page }: Playground) {
  return {
    source: page.getByRole("textbox", { name: "Source" }),
    choice: (name: string) => page.getByRole("combobox", { name }),
    getClang: page.getByRole("button", { name: /clang/ }),
    earlier: page.getByText("This IR is of an earlier text"),
  };
}

async function open(play: Playground, linked: Linked) {
  await play.page.goto(`${play.site}#v1=${deflateSync(JSON.stringify(linked)).toString("base64url")}`);
  await play.settled();
}

async function linkedSource(play: Playground): Promise<Linked["source"]> {
  await play.settled();
  const [, payload = ""] = (await play.copied("Copy link")).split("#v1=");
  return JSON.parse(inflateSync(Buffer.from(payload, "base64url")).toString()).source;
}

test("C is compiled as it is typed, with its errors in place", async ({ play, page }) => {
  const { source, choice, getClang, earlier } = parts(play);
  await page.goto(`${play.site}#source=${encodeURIComponent(twice)}&language=c&passes=mem2reg,instcombine`);
  await expect(source).toContainText("x + x");
  await expect(getClang).toContainText(/\d+ MB/);
  await getClang.press("Enter");
  await expect(play.output).toContainText("shl nsw i32 %x, 1", { timeout: 90_000 });
  await expect(source).toBeFocused();
  expect(await linkedSource(play)).toEqual({ text: twice, language: "c", lines: expect.any(String) });

  await source.fill("/* é😀 */ int f(int x) {\n  x == 1;\n  return y;\n}\n");
  await expect(page.getByRole("alert")).toContainText(/Line 3.*undeclared identifier 'y'.*Line 2.*warning/);
  await expect(source.locator(".cm-lintRange-error")).toHaveText("y");
  await expect(earlier).toBeVisible();
  await expect(play.ir).toContainText("@twice");
  expect(await linkedSource(play)).toEqual({ text: expect.stringContaining("é😀"), language: "c", stale: true });

  await source.fill("float f(float x) { return x / 3; }");
  await page.getByRole("textbox", { name: "Flags" }).fill("-ffast-math");
  await choice("Target").selectOption("arm64-apple-macosx");
  await choice("Language").selectOption("C++");
  await play.pipeline.fill("");
  await choice("Level").selectOption("O1");
  await expect(play.pipeline).toHaveText("default<O1>");
  await expect(play.output).toContainText(/arm64-apple.*@_Z1ff.*fmul fast/);
  await play.button("O3").click();
  await expect(choice("Level")).toHaveValue("O3");

  // An edited IR outlasts an edit of the source, which is compiled once the first is undone.
  await play.settled();
  await play.ir.press("Control+Home");
  await play.ir.pressSequentially("; mine ");
  await source.fill("int g() { return 7; }");
  await play.settled();
  await expect(play.ir).toContainText("; mine");
  await play.button("Undo the edit").click();
  await expect(play.output).toContainText("ret i32 7");
});

test("a link shows its source without the compiler, and no text is lost", async ({ play, page, context }) => {
  const { source, choice, getClang, earlier } = parts(play);
  const asked: string[] = [];
  await context.route(/clang-[^/]*\/|source-worker/, (route) => {
    asked.push(route.request().url());
    return route.abort();
  });
  await open(play, { ir: twiceIR, passes: "instcombine", source: { text: twice, language: "c" } });
  await expect(source.locator(".tok-type").first()).toHaveText("int");
  await expect(play.output).toContainText("shl");
  await expect(getClang).toHaveCount(0);

  await play.button("Share").click();
  await play.button("clang command").click();
  const command = await page.getByRole("textbox", { name: "clang command" }).inputValue();
  const script = `clang() { clang-22 "$@"; }; opt() { opt-22 "$@"; }\n${command}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toContain("shl nsw i32 %x, 1");
  await page.keyboard.press("Escape");

  await play.ir.fill(twiceIR.replace("add nsw", "mul"));
  await expect(page.getByText("detached from the source")).toBeVisible();
  await page.reload();
  await play.button("Undo the edit").click();
  await expect(play.ir).toContainText("add nsw");
  await expect(page.getByText("detached from the source")).toHaveCount(0);

  await source.fill(twice.replace("x + x", "x * 9"));
  await expect(earlier).toBeVisible();
  expect(asked).toEqual([]);
  await getClang.click();
  await expect(page.getByRole("alert")).toContainText("Your text is safe");
  expect(asked).not.toEqual([]);
  const link = await play.copied("Copy link");

  // What is put away leaves the link, and stays in the draft.
  await choice("Language").focus();
  await choice("Language").selectOption("LLVM IR");
  await expect(source).toHaveCount(0);
  await expect(choice("Language")).toBeFocused();
  expect(await linkedSource(play)).toBeUndefined();
  await page.goto(play.site);
  await choice("Language").selectOption("C");
  await expect(source).toContainText("x * 9");

  await play.open(identity("other"), "dce");
  await expect(source).toHaveCount(0);
  await page.goto(link);
  await expect(source).toContainText("x * 9");
  await expect(earlier).toBeVisible();
});

test("pasted and opened source is offered to the compiler, and Back leads to what was there", async ({
  play,
  page,
  context,
}) => {
  const { source, choice, getClang } = parts(play);
  await context.route(/clang-[^/]*\//, () => {});
  await play.open(identity("mine"), "dce");
  await page.locator("input[type=file]").setInputFiles({ name: "a.cpp", mimeType: "", buffer: Buffer.from(twice) });
  await expect(choice("Language")).toHaveValue("c++");
  await expect(getClang).toBeVisible();

  await source.fill(twiceIR);
  await play.button("Use it as IR").click();
  await expect(play.output).toContainText("@twice");
  await expect(source).toHaveCount(0);

  await play.ir.fill("int thrice(int x) { return 3 * x; }");
  await page.getByRole("button", { name: /^Compile this C with clang \(\d+ MB\)/ }).click();
  await expect(source).toContainText("thrice");
  await expect(page.getByRole("progressbar", { name: "Downloading clang" })).toBeVisible();
  await play.button("Cancel").click();
  await expect(getClang).toBeVisible();

  await page.goBack();
  await page.goBack();
  await expect(play.ir).toContainText("@mine");
  await play.button("Recent").click();
  await page.getByRole("button", { name: /^thrice/ }).click();
  await expect(source).toContainText("thrice");
});
