// An experiment with source, as a command for a POSIX shell.

import { join } from "shlex";
import { commandWords, fileName, type Program } from "../compiler/options";

/** Gives clang the text on its standard input, so that no file is written over. It throws if a flag is refused. */
export function shellCommand(program: Program, opt: string | undefined): string {
  const fromInput = (word: string) => (word === fileName(program) ? ["-x", program.language, "-"] : [word]);
  const clang = join(commandWords(program).flatMap(fromInput));
  let end = "EOF";
  for (let n = 1; program.text.includes(end); n *= 2) end = `EOF${n}`;
  const text = program.text.replace(/\n?$/, "\n");
  const compile = `${clang} <<'${end}'`;
  return opt ? `${compile} |\n${text}${end}\n${opt}\n` : `${compile}\n${text}${end}\n`;
}
