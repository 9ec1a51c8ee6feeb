// Clang as we run it, without a page: its IR, its messages, and what it refuses.

import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Clang } from "../compiler/clang";
import { clangCommand, type Program, targets } from "../compiler/options";
import { test } from "./compiling";
import { expect } from "./fixtures";
import { repository } from "./hosts";

const sum = "int sum(int *a, int n) {\n  int s = 0;\n  for (int i = 0; i < n; i++) s += a[i];\n  return s;\n}\n";

/** Each message of a compile, after the text that it points at. */
async function messages(clang: Clang, text: string, options: Partial<Program> = {}) {
  const { diagnostics } = await clang.compile({ text, language: "c", ...options });
  return diagnostics.map(({ severity, message, from, to }) => {
    return `${from === undefined ? "" : `«${text.slice(from, to)}» `}${severity}: ${message}`;
  });
}

test("the IR is what clang-22 prints for the command that the page shows", async ({ clang }) => {
  const folder = test.info().outputPath();
  mkdirSync(folder, { recursive: true });
  const text = `${sum}_Thread_local long double scale = SCALE;\n`;
  writeFileSync(`${folder}/source.c`, text);
  const unsigned = (ir = "") => ir.replace(/"[^"]*clang version.*/, "");
  const choices = [
    {},
    { level: "O0" },
    { level: "Os", target: targets[1].triple },
    { flags: "-ffast-math -ffp-contract=fast -march=x86-64-v3 -O3" },
  ];
  for (const choice of choices) {
    const program = { text, language: "c", ...choice, flags: `-D 'SCALE=(1 + 2)' ${choice.flags ?? ""}` } as const;
    const command = clangCommand(program).replace("clang", "clang-22");
    const expected = execSync(command, { cwd: folder, encoding: "utf8" });
    expect(unsigned((await clang.compile(program)).ir), command).toBe(unsigned(expected));
  }
});

test("by default the IR has names and no clutter, and its twin has lines", async ({ clang }) => {
  const { ir, located } = await clang.compile({ text: sum, language: "c" });
  expect(ir).toContain("%s = alloca i32");
  expect(ir).not.toMatch(/optnone|noinline|unroll|tbaa|lifetime|!dbg/);
  expect(located).toContain("!DILocation(line: 4,");
  const debugged = await clang.compile({ text: sum, language: "c", flags: "-g" });
  expect(debugged.ir).toContain("DILocalVariable");
  expect(debugged.located).toBe(debugged.ir);
});

test("the C++ library compiles for each target", async ({ clang }) => {
  const text = readFileSync(`${repository}web/tests/testdata/library.cpp`, "utf8");
  for (const { triple } of targets) {
    const { ir, diagnostics } = await clang.compile({ text, language: "c++", target: triple, flags: "-std=c++17 -g" });
    expect(diagnostics).toEqual([]);
    expect(ir).toContain("@_ZNSt3__14coutE = external global");
  }
});

test("messages point at their text", async ({ clang }) => {
  expect(
    await messages(clang, '\ufeffchar *s = "é😀"; int a = b;\r\n#line 90 "x.c"\rint f(int x) { x == 1; }'),
  ).toEqual([
    "«b» error: use of undeclared identifier 'b'",
    expect.stringMatching(/^«x == 1» warning: equality comparison result unused/),
    expect.stringMatching(/^«==» note: /),
  ]);
  expect(await messages(clang, "#define size_t 1\n#include <string.h>\n")).toContainEqual(
    expect.stringMatching(/error: in alltypes.h: /),
  );
  expect(await messages(clang, "int div;\n#include <stdlib.h>\n")).toContainEqual(
    expect.stringMatching(/^«div» error: in stdlib.h: redefinition of 'div'/),
  );
  expect(await messages(clang, "\n#include <xlocale.h>\n")).toEqual([
    expect.stringMatching(/^«#include <xlocale.h>» error: in xlocale.h: /),
  ]);
});

test("#include reaches only the headers that are right for the target", async ({ clang }) => {
  for (const name of ['"/etc/passwd"', `"../..${repository}LICENSE"`, "<sys/stat.h>", "<wasi/api.h>"]) {
    expect(await messages(clang, `#include ${name}\n`)).toEqual([expect.stringContaining("Only the standard headers")]);
  }
});

test("flags that would give something other than this program's IR are refused", async ({ clang }) => {
  const refused = `-o x, -Xclang -load, @source.c, -m32, --target=i386, -target i386, -x c++, -E, -fsyntax-only, -I/,
    -include x.h, -march=native, -mllvm -x, -fplugin=x, -ftime-trace=notes, -Wp,-MD, other.c, --help, –O2, -D'X`;
  for (const flags of refused.split(/,\s+/)) {
    expect(await messages(clang, sum, { flags }), flags).toEqual([expect.stringMatching(/^error: The flag/)]);
    expect(clangCommand({ language: "c", flags }), flags).toBe("");
  }
  expect(await messages(clang, sum, { flags: "-fnonesuch" })).toEqual(["error: unknown argument: '-fnonesuch'"]);
  expect(await messages(clang, sum, { target: "i386" })).toEqual([
    expect.stringContaining("no headers for the target"),
  ]);
});

test("a template that never ends is stopped at its place", async ({ clang }) => {
  const text = "template <int N> struct T { static const int v = T<N + 1>::v; };\nint x = T<0>::v;\n";
  const [first] = await messages(clang, text, { language: "c++", flags: "-ftemplate-depth=999999" });
  expect(first).toMatch(/^«T.*» error: clang ran out of stack/);
});
