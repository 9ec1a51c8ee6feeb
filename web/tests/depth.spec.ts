// Inputs that are long in one direction, in a real worker, whose stack holds about 1,000 frames.
// FULL_DEPTH=1 runs each at the size that docs/limits.md states, which takes some minutes.

import { expect, test } from "./fixtures";

const full = Boolean(process.env.FULL_DEPTH);

const repeat = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("");

const blocks = (n: number) => `define void @blocks(i32 %n) {
${repeat(n, (i) => `b${i}:\n  call void @use(i32 %n)\n  br label %b${i + 1}\n`)}b${n}:
  ret void
}
`;

const uses = (n: number) => `define i32 @uses(i32 %x0, i32 %n) {
${repeat(n, (i) => `  %x${i + 1} = ${["add", "mul", "xor"][i % 3]} i32 %x${i}, %n\n`)}  ret i32 %x${n}
}
`;

const loop = (i: number) => `head${i}:
  %i${i} = phi i32 [ 0, %head${i - 1} ], [ %next${i}, %latch${i} ]
  br label %head${i + 1}
latch${i}:
  call void @use(i32 %i${i})
  %next${i} = add nsw i32 %i${i}, 1
  %more${i} = icmp slt i32 %next${i}, %n
  br i1 %more${i}, label %head${i}, label %latch${i - 1}
`;

const nest = (n: number) => `define void @nest(i32 %n) {
head0:
  br label %head1
${repeat(n, (i) => loop(i + 1))}head${n + 1}:
  br label %latch${n}
latch0:
  ret void
}
`;

const metadata = (n: number) => `define i32 @metadata(ptr %n) {
  %x = load i32, ptr %n, !chain !0
  ret i32 %x
}
${repeat(n, (i) => `!${i} = !{!${i + 1}}\n`)}!${n} = !{}
`;

const cases = (n: number) => `define i32 @cases(i32 %n) {
entry:
  switch i32 %n, label %done [
${repeat(n, (i) => `    i32 ${i * 7}, label %case${i}\n`)}  ]
${repeat(n, (i) => `case${i}:\n  call void @use(i32 ${i})\n  br label %done\n`)}done:
  %r = phi i32 [ 0, %entry ]${repeat(n, (i) => `, [ ${i}, %case${i} ]`)}
  ret i32 %r
}
`;

const inputs = full
  ? {
      "20,000 blocks in a chain": blocks(20_000),
      "a use chain of 20,000 instructions": uses(20_000),
      "500 nested loops": nest(500),
      "a chain of 20,000 metadata nodes": metadata(20_000),
      "a switch of 10,000 cases": cases(10_000),
    }
  : { "a module of long chains": blocks(2000) + uses(2000) + nest(30) + metadata(2000) + cases(500) };

for (const [name, body] of Object.entries(inputs)) {
  test(`${name} gives a result, a diff, a hint and a graph`, async ({ play, page }) => {
    const patiently = expect.configure({ timeout: full ? 600_000 : 90_000 });
    test.setTimeout(full ? 1_200_000 : 180_000);
    await play.open("", "default<O2>");
    const [worker] = page.workers();
    const chooser = page.waitForEvent("filechooser");
    await play.button("Open…").click();
    const buffer = Buffer.from(`${body}declare void @use(i32)\n`);
    await (await chooser).setFiles({ name: "deep.ll", mimeType: "text/plain", buffer });
    await patiently(play.output).toContainText("define");

    await play.button("Diff").click();
    await patiently(play.output.locator(".diff-added").first()).toBeVisible();
    await play.ir.click();
    for (const key of ["Control+Home", "End", ...Array(4).fill("ArrowLeft"), "Control+i"])
      await page.keyboard.press(key);
    await patiently(page.getByRole("tooltip")).toContainText("%n");
    await play.button("Graph").click();
    await patiently(play.output.getByRole("application").or(play.output.getByText("too large to read"))).toBeVisible();

    await expect(page.getByRole("alert")).toHaveCount(0);
    expect(page.workers()).toContain(worker);
  });
}
