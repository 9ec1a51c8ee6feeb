// An experiment whose lines are linked: one is dead, and mem2reg misses another.

import type { Linked } from "../engine/protocol";

const text = `void report(int *);
int f(int x) {
  int seen = x;
  x * 77;
  report(&seen);
  return x + 1;
}`;

const ir = `define i32 @f(i32 %x) {
entry:
  %seen = alloca i32
  store i32 %x, ptr %seen
  %unused = mul nsw i32 %x, 77
  call void @report(ptr %seen)
  %add = add nsw i32 %x, 1
  ret i32 %add
}
declare void @report(ptr)`;

export const withLinkedLines: Linked = {
  ir,
  passes: "mem2reg,dce",
  source: { text, language: "c", lines: "de390770;2:3x2,4,5,6x2" },
};
