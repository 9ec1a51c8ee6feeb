// Our headers against the system's. One program uses every name that both have, and clang-22 must give the same IR.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Clang, type Headers, headerFlags } from "../compiler/clang";
import { test } from "./compiling";
import { expect } from "./fixtures";

const freestanding = ["float", "limits", "stdarg", "stddef", "stdint"];
const hosted = `alloca assert complex ctype errno fenv inttypes locale math nl_types pthread sched setjmp signal stdio
  stdlib string strings sys/time sys/types time unistd wchar wctype`.split(/\s+/);
const includes = (headers: string[]) => headers.map((header) => `#include <${header}.h>\n`).join("");

const macOS = "arm64-apple-macosx";
const flags = ["-std=gnu23", "-D_GNU_SOURCE", "-w"];

function native(source: string, ...args: string[]): string {
  const options = { input: source, encoding: "utf8", maxBuffer: 1 << 28 } as const;
  return execFileSync("clang-22", [...flags, ...args, "-xc", "-"], options);
}

/** The public names that a source declares, each after its kind. */
function namesIn(source: string, args: string[]): Set<string> {
  const macros = native(source, ...args, "-dM", "-E").matchAll(/^#define ([A-Z]\w*) \S/gm);
  const tree = native(source, ...args, "-fsyntax-only", "-Xclang", "-ast-dump");
  const declarations = tree.matchAll(
    /^[|`]-(Typedef|Function|Var)Decl (?!.* implicit )[^']* ([a-zA-Z]\w*) '(?!struct \w+IO_FILE)/gm,
  );
  return new Set([
    ...[...macros].map(([, name]) => `Macro ${name}`),
    ...[...declarations].map(([, kind, name]) => `${kind} ${name}`),
  ]);
}

/** Has the IR spell a type, in the mangled name of a function. */
const spell = (name: string, type: string) => `__attribute__((overloadable)) void type_${name}(${type} *p) {}`;

/** Those that are no constants, or no complete types. `byHand` has the ones that matter. */
const unusual = /^(FILE|alloca|tzname|cookie_.*|MB_CUR_MAX|FLT_ROUNDS|PTHREAD_\w+_INIT.*)$/;

function use(entry: string): string {
  const [kind, name = ""] = entry.split(" ");
  if (unusual.test(name)) return "";
  if (kind === "Macro") return `const typeof(${name}) value_${name} = ${name}; ${spell(name, `typeof(${name})`)}`;
  if (kind === "Typedef") return `long size_${name}[] = {sizeof(${name}), alignof(${name})}; ${spell(name, name)}`;
  return `void *address_${name} = &${name};`;
}

const members = {
  "struct tm": "tm_sec tm_min tm_hour tm_mday tm_mon tm_year tm_wday tm_yday tm_isdst tm_gmtoff tm_zone",
  "struct timespec": "tv_sec tv_nsec",
  "struct timeval": "tv_sec tv_usec",
  "struct lconv": "decimal_point negative_sign n_sign_posn int_p_sep_by_space int_n_cs_precedes int_n_sign_posn",
  div_t: "quot rem",
  ldiv_t: "quot rem",
  lldiv_t: "quot rem",
  imaxdiv_t: "quot rem",
};

const layouts = Object.entries(members).map(([type, names], index) => {
  const places = names.split(" ").map((name) => `offsetof(${type}, ${name}), sizeof((${type} *)0)->${name}`);
  return `long layout_${index}[] = {sizeof(${type}), ${places}};`;
});

const constants = ["8", "16", "32", "64", "MAX"].flatMap((width) =>
  ["INT", "UINT"].map((sign) => spell(sign + width, `typeof(${sign}${width}_C(1))`)),
);

const byHand = `
  ${spell("FILE", "FILE")}
  int *where(void) { return &errno; }
  void streams(FILE **all) { all[0] = stdin, all[1] = stdout, all[2] = stderr; }
  int jump(jmp_buf buffer) { return setjmp(buffer); }
  long widest(void) { return MB_CUR_MAX; }
  void failing(void) { assert(0); }
`;

/** The globals and the signatures of a module, without what only describes them. */
function essence(ir: string): string[] {
  const descriptions = /,? align \d+| (noundef|nonnull|noalias|dso_local|extern_weak|readonly|captures\(\w+\)|#\d+)/g;
  const plain = ir.replace(/@"(?:\\01_)?([\w$]+)"/g, "@$1").replace(/@__isoc\d+_/g, "@");
  return plain.replace(descriptions, "").match(/^(@[a-zA-Z]|@__std|define|declare).*/gm) ?? [];
}

async function compare(clang: Clang, headers: Headers, target: string, source: string, system: string[], more = "") {
  const folder = test.info().outputPath();
  for (const [path, text] of Object.entries(headers).filter(([path]) => !path.startsWith("c++/"))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const targeted = target ? [`--target=${target}11.0.0`] : [];
  const ours = namesIn(source, [...targeted, ...headerFlags("c", folder)]);
  const theirs = namesIn(source, [...targeted, ...system]);
  const shared = [...ours].filter((name) => theirs.has(name));

  const text = [source, ...shared.map(use), ...constants, more].join("\n");
  const { ir = "", diagnostics } = await clang.compile({
    text,
    language: "c",
    target,
    flags: flags.join(" "),
    level: "O0",
  });
  expect(diagnostics).toEqual([]);
  const expected = essence(
    native(text, ...targeted, ...system, "-S", "-emit-llvm", "-fno-discard-value-names", "-o", "-"),
  );
  const actual = essence(ir);
  expect(actual.filter((line) => !expected.includes(line))).toEqual(expected.filter((line) => !actual.includes(line)));
  return { shared, missing: [...theirs].filter((name) => !ours.has(name)) };
}

const everything = includes([...freestanding, ...hosted]);
const rest = [...layouts, byHand].join("\n");
const aboutIntegers = (name: string) => /^Macro (U?INT|PRI[diouxX]|SCN[dioux])|^Typedef u?int/.test(name);

test("x86-64 Linux has glibc's types, constants, layouts and symbols", async ({ clang, headers }) => {
  const { shared, missing } = await compare(clang, headers, "", `${everything}#include <uchar.h>\n`, [], rest);
  expect(shared.length).toBeGreaterThan(1200);
  expect(missing.filter(aboutIntegers)).toEqual([]);
});

test("AArch64 macOS has the types and limits that clang knows", async ({ clang, headers }) => {
  const { shared, missing } = await compare(clang, headers, macOS, includes(freestanding), [
    "-ffreestanding",
    "-DMB_LEN_MAX=6",
  ]);
  expect(shared).toEqual(expect.arrayContaining(["Macro SIZE_MAX", "Macro LDBL_MAX", "Typedef va_list"]));
  expect(missing.filter(aboutIntegers)).toEqual([]);
});

test("each macro for printf and scanf suits its type on macOS", async ({ clang }) => {
  const widths = ["8", "16", "32", "64"];
  const kinds = [...widths, ...widths.flatMap((width) => [`_least${width}`, `_fast${width}`]), "ptr", "max"];
  const calls = kinds.flatMap((kind) =>
    [..."dioux"].map((letter) => {
      const macro = letter + kind.replace("_", "").toUpperCase();
      const type = `${"di".includes(letter) ? "" : "u"}int${kind}_t`;
      return `{ ${type} x; scanf("%" SCN${macro}, &x); printf("%" PRI${macro}, x); }`;
    }),
  );
  const text = `${includes(["inttypes", "stdio"])}void f(void) {\n${calls.join("\n")}\nprintf("%ld", INT64_MAX); }`;
  const { diagnostics } = await clang.compile({ text, language: "c", target: macOS });
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining("has type 'long long'")]);
});

test("AArch64 macOS has the system's constants, layouts and symbols", async ({ clang, headers }) => {
  const system = process.env.MACOS_HEADERS;
  test.skip(!system, "MACOS_HEADERS names no folder with the system's headers");
  const { shared } = await compare(
    clang,
    headers,
    macOS,
    everything,
    ["-nostdlibinc", `-idirafter${system}`, "-D_FORTIFY_SOURCE=0"],
    rest,
  );
  expect(shared.length).toBeGreaterThan(1000);
});
