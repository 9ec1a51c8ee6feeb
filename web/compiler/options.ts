// What can be asked of clang, and the flags that ask it.

import { join, split } from "shlex";

export interface Program {
  text: string;
  language: "c" | "c++";
  /** The triple of one of `targets`. */
  target?: string;
  flags?: string;
  /** One of `levels`. With none, the IR is as readable as clang can make it for passes to act on. */
  level?: string;
}

/** Those that include/ is right for. The first is the default, which is written as "". */
export const targets = [
  { triple: "", label: "x86-64 Linux" },
  { triple: "arm64-apple-macosx", label: "AArch64 macOS" },
] as const;

/** What clang is told for each target. With no version it would take macOS for 10.4, which has no thread_local. */
const fullTriples = new Map([
  ["", "x86_64-pc-linux-gnu"],
  ["x86_64-pc-linux-gnu", "x86_64-pc-linux-gnu"],
  ["arm64-apple-macosx", "arm64-apple-macosx11.0.0"],
]);

export const levels = ["O0", "O1", "O2", "O3", "Os", "Oz"] as const;

/** At -O0 every function would be noinline, and at -O1 every loop would forbid unrolling. */
const readable = ["-O2", "-fno-strict-aliasing", "-Xclang", "-disable-lifetime-markers"];

/** The -f flags whose value is no file. */
const valued = `fp-[a-z-]+ denormal-fp-math complex-arithmetic excess-precision veclib sanitize sanitize-trap
  sanitize-recover visibility tls-model cf-protection trivial-auto-var-init strict-flex-arrays pack-struct
  align-functions lto openmp-version [a-z]+-depth constexpr-steps [a-z-]+-limit`.split(/\s+/);

/** A link may hold any flags, and they also go into a command for a shell. So none may name a file. */
const accepted = [
  /^-[DU][A-Za-z_]/,
  /^-(w|ansi|pedantic|pedantic-errors|pthread|O[0-3sgz]?|Ofast|-?std=[\w+:]+)$/,
  /^-(f|g(?!en-|cc-))[\w+-]*$/,
  RegExp(`^-f(no-)?(${valued.join("|")})=[\\w,:+-]+$`),
  /^-W[\w+-]*(=[\w+-]+)?$/,
  /^-m[\w.+-]+(=[\w.,:+-]+)?$/,
];

const refused: [RegExp, string][] = [
  [/^(-m(16|32|x32|iamcu)$|--?target|-arch$|-m(abi|targetos)=|-m.*os.*-version-min)/, "choose a target from the list"],
  [/^-m(arch|cpu|tune)=native/, "a browser cannot tell its processor, so name one, as in -march=x86-64-v3"],
  [/^-x/, "choose a language from the list"],
  [/^-(o|E$|M|fsyntax-only|fdriver-only)/, "the result is always IR, and is shown here"],
  [/^-(mllvm|R|fsave-optimization-record)/, "clang runs no passes here; the pipeline does"],
  [/^(@|-I|-i|-f.*(plugin|module|profile-.*use))/, "there are no files but the source and the standard headers"],
  [/^-f(no-)?(.*diagnostics|show-|message-length)/, "clang's messages are shown in the source"],
];

/** These are in force anyway or are for the linker, and come along when a command is pasted. */
const idle = /^-(S|c|emit-llvm|l\w+)$/;

/** Splits the user's flags as a shell would. It throws, in words for the user, if one cannot be used. */
function userFlags(text: string): string[] {
  const odd = /[^\s -~]|[^\S \t\r\n]/u.exec(text);
  if (odd) throw new Error(`The flags hold “${odd[0]}”, but may hold only ASCII.`);
  let words: string[];
  try {
    words = split(text.replace(/(^|\s)(-[DU])\s+/g, "$1$2"));
  } catch {
    throw new Error("The flags end inside a quotation, or with a backslash.");
  }
  const flags = words.filter((flag) => !idle.test(flag));
  for (const flag of flags) {
    const reason = refused.find(([pattern]) => pattern.test(flag))?.[1];
    if (reason) throw new Error(`The flag ${flag} cannot be used: ${reason}.`);
    const isAccepted = /^[ -~]+$/.test(flag) && accepted.some((pattern) => pattern.test(flag));
    if (!isAccepted) {
      throw new Error(`The flag ${flag} cannot be used. Most of -f, -m, -g, -O, -W, -D, -U and -std= can.`);
    }
  }
  return flags;
}

/** The name that clang knows the source by. */
export function fileName({ language }: Pick<Program, "language">): string {
  return language === "c++" ? "source.cpp" : "source.c";
}

/** The words of the command that prints a program's IR. It throws, in words for the user, if there is none. */
export function commandWords(program: Omit<Program, "text">): string[] {
  const { language, target = "", level } = program;
  const triple = fullTriples.get(target);
  if (!triple) throw new Error(`There are no headers for the target ${target}. Choose one from the list.`);
  if (level && !levels.some((offered) => offered === level)) throw new Error(`There is no level ${level}.`);
  const flags = [...(level ? [`-${level}`] : []), ...userFlags(program.flags ?? "")];
  return [
    ...(language === "c++" ? ["clang++", "-stdlib=libc++"] : ["clang"]),
    `--target=${triple}`,
    ...["-S", "-emit-llvm", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes"],
    ...[fileName(program), "-o", "-"],
    ...(flags.some((flag) => flag.startsWith("-O")) ? [] : readable),
    ...flags,
  ];
}

/** The same compile as a command for a POSIX shell, or "" if its options are refused. */
export function clangCommand(program: Omit<Program, "text">): string {
  try {
    return join(commandWords(program));
  } catch {
    return "";
  }
}
