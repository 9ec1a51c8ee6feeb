// From an edit to the painted verdict, on rewrites at i32 such as a peephole patch brings.

import { loadavg } from "node:os";
import { expect, Playground } from "../tests/fixtures";
import { fragment, test } from "../tests/hosts";
import { median, report, rounded } from "./figures";
import { outputShowing } from "./painted";

const runs = 7;

/** The verdict, the source and the target. Each computes %r, and "; " stands for a line's end. */
const rewrites: Record<string, [string, string, string]> = {
  "x * 8 is x << 3": ["Proved", "%r = mul nuw i32 %x, 8", "%r = shl nuw i32 %x, 3"],
  "(x & y) + (x | y) is x + y": [
    "Proved",
    "%a = and i32 %x, %y; %o = or i32 %x, %y; %r = add i32 %a, %o",
    "%r = add i32 %x, %y",
  ],
  "(x | y) - (x & y) is x ^ y": [
    "Proved",
    "%a = and i32 %x, %y; %o = or i32 %x, %y; %r = sub i32 %o, %a",
    "%r = xor i32 %x, %y",
  ],
  "a select is smax": [
    "Proved",
    "%c = icmp sgt i32 %x, %y; %r = select i1 %c, i32 %x, i32 %y",
    "%r = call i32 @llvm.smax(i32 %x, i32 %y)",
  ],
  "(x << y) >> y is a mask": [
    "Proved",
    "%s = shl i32 %x, %y; %r = lshr i32 %s, %y",
    "%m = lshr i32 -1, %y; %r = and i32 %x, %m",
  ],
  "x % 16 is x & 15, unsigned": ["Proved", "%r = urem i32 %x, 16", "%r = and i32 %x, 15"],
  "x / 4 is x >> 2, signed": ["Wrong", "%r = sdiv i32 %x, 4", "%r = ashr i32 %x, 2"],
  "x * y / y is x": ["Wrong", "%p = mul i32 %x, %y; %r = udiv i32 %p, %y", "%r = add i32 %x, 0"],
  "an add gains nsw": ["Wrong", "%r = add i32 %x, %y", "%r = add nsw i32 %x, %y"],
};

function define(name: string, body: string): string {
  return `define i32 @${name}(i32 %x, i32 %y) {\n  ${body.replaceAll("; ", "\n  ")}\n  ret i32 %r\n}\n`;
}

function watchEdits() {
  const last = { edit: 0 };
  addEventListener("beforeinput", (event) => Object.assign(last, { edit: event.timeStamp }), { capture: true });
  return last;
}

test("proof", async ({ page, host }) => {
  const play = new Playground(page, host.url);
  await page.goto(host.url + fragment({ ir: "", passes: "", view: "proof" }));
  await play.settled();
  const last = await page.evaluateHandle(watchEdits);
  const rows: Record<string, object> = {};
  const all: number[] = [];
  for (const [title, [verdict, source, target]] of Object.entries(rewrites)) {
    const times = [];
    for (let i = 0; i < runs; i++) {
      const name = `_${all.length + i}_`; // by which the new verdict is told from the old
      const painted = page.evaluate(outputShowing, `@tgt${name}`);
      await play.ir.fill(define(`src${name}`, source) + define(`tgt${name}`, target));
      times.push((await painted) - (await last.evaluate(({ edit }) => edit)));
      await expect(play.output).toContainText(`${verdict}: @tgt${name}`);
    }
    all.push(...times);
    rows[title] = { verdict, "first ms": rounded(times[0] ?? 0), "median ms": rounded(median(times)) };
  }
  rows.all = { "median ms": rounded(median(all)) };
  report(`From an edit to the painted verdict, at a load of ${rounded(loadavg()[0] ?? 0)}`, rows);
});
