// Runs clang, which is a WASI command, on files in memory. Those are all that it can reach.

import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";
import { split } from "shlex";
import { type Diagnostic, diagnosticFlags, failure, readDiagnostics } from "./diagnostics";
import { commandWords, fileName, type Program } from "./options";

export interface Compiled {
  /** What clang emits for the program's flags. There is none after an error. */
  ir?: string;
  /** The same with line tables, which is `ir` itself if the flags ask for debug information. */
  located?: string;
  diagnostics: Diagnostic[];
}

/** Texts by their paths under /include. */
export type Headers = Record<string, string>;

/** The most IR that the engine reads. */
const mostPrinted = 32 << 20;

/** Each of our own folders comes before the one that it corrects. */
const includePaths = {
  c: ["clang", "target", "wasi"],
  "c++": ["target/c++", "c++", "clang", "target", "wasi"],
};

export function headerFlags(language: Program["language"], root = "/include"): string[] {
  const paths = includePaths[language].flatMap((path) => ["-isystem", `${root}/${path}`]);
  // WASI's headers are musl's, and the macro switches off WASI's changes to them.
  return ["-nostdinc", ...paths, "-D__wasilibc_unmodified_upstream"];
}

function fileOf(text: string): File {
  return new File(new TextEncoder().encode(text), { readonly: true });
}

function directoryOf(headers: Headers): Directory {
  const root = new Directory([]);
  for (const [path, text] of Object.entries(headers)) {
    const folders = path.split("/");
    const name = folders.pop() ?? "";
    let directory = root;
    for (const folder of folders) {
      if (!directory.contents.has(folder)) directory.contents.set(folder, new Directory([]));
      directory = directory.contents.get(folder) as Directory;
    }
    directory.contents.set(name, fileOf(text));
  }
  return root;
}

class Output {
  text = "";
  readonly #decoder = new TextDecoder();
  readonly descriptor = new ConsoleStdout((bytes) => {
    this.text += this.#decoder.decode(bytes, { stream: true });
    if (this.text.length > mostPrinted) throw new Error(`it printed more than ${mostPrinted >> 20} MiB`);
  });
}

const outOfStack = "clang ran out of stack, and was stopped: the program nests too deeply for a browser.";

/** Depths that a browser's stack holds, unlike clang's own limits. */
const shallow = ["-ftemplate-depth=64", "-fconstexpr-depth=64"];

/** Says why clang stopped before it could exit. */
function crashReason(error: Error, printed: string): string {
  if (/out of memory|bad_alloc/i.test(printed)) {
    return "clang ran out of memory, and was stopped. Does a macro expand without end, or is an initializer huge?";
  }
  if (/call stack|recursion/.test(error.message)) return outOfStack;
  const cause = /^LLVM ERROR: (.*)/m.exec(printed)?.[1] ?? error.message;
  return error instanceof WebAssembly.RuntimeError ? `clang crashed: ${cause}.` : `clang was stopped: ${cause}.`;
}

export class Clang {
  readonly #module: WebAssembly.Module;
  readonly #include: Directory;
  /** What the driver made of each command. It is asked once, so an edit starts clang only to compile. */
  readonly #plans = new Map<string, { job?: string[]; diagnostics: Diagnostic[] }>();

  constructor(module: WebAssembly.Module, headers: Headers) {
    this.#module = module;
    this.#include = directoryOf(headers);
  }

  /** Gives the IR as soon as there is any, and then the whole result. */
  async compile(program: Program, onIR?: (early: Compiled) => void): Promise<Compiled> {
    try {
      const words = commandWords(program);
      const { ir, diagnostics, hasLines } = await this.#emit(program, words);
      if (ir === undefined) return { diagnostics };
      if (hasLines) return { ir, located: ir, diagnostics };
      onIR?.({ ir, diagnostics });
      const { ir: located } = await this.#emit(program, [...words, "-gline-tables-only"]);
      return { ir, located, diagnostics };
    } catch (error) {
      return failure((error as Error).message);
    }
  }

  async #emit(program: Program, words: string[]) {
    const plan = await this.#plan(program, words);
    if (!plan.job) return { diagnostics: plan.diagnostics };
    const job = [...plan.job, ...diagnosticFlags];
    const { output, diagnostics } = await this.#run(program, job);
    if (program.language === "c++" && diagnostics[0]?.message === outOfStack) {
      // With lower limits, clang itself says which template or function recurses.
      const retried = await this.#run(program, [...job, ...shallow]);
      const place = retried.diagnostics.find(({ message }) => /exceeded maximum depth/.test(message));
      Object.assign(diagnostics[0], { from: place?.from, to: place?.to });
    }
    return {
      ir: output,
      diagnostics: [...plan.diagnostics, ...diagnostics],
      hasLines: plan.job.some((word) => word.startsWith("-debug-info-kind=")),
    };
  }

  /** The driver cannot start a process under WASI, so it is asked to print the one that it would start. */
  async #plan(program: Program, [driver = "", ...flags]: string[]) {
    const key = JSON.stringify(flags);
    const known = this.#plans.get(key);
    if (known) return known;
    const ours = flags.filter((flag) => flag !== "-stdlib=libc++");
    const { printed, diagnostics } = await this.#run(program, [
      driver,
      "-###",
      ...headerFlags(program.language),
      ...ours,
    ]);
    const jobs = printed.match(/^ ".*/gm)?.map(split) ?? [];
    const [job = []] = jobs;
    const isRefused = diagnostics.some(({ severity }) => severity === "error");
    const emitsIR = jobs.length === 1 && job.includes("-cc1") && job.includes("-emit-llvm");
    if (!isRefused && !emitsIR) throw new Error("With these flags, clang would not make one module of IR.");
    const plan = { job: isRefused ? undefined : ["clang", ...job.slice(job.indexOf("-cc1"))], diagnostics };
    this.#plans.set(key, plan);
    return plan;
  }

  async #run(program: Program, words: string[]) {
    const [stdout, stderr] = [new Output(), new Output()];
    const file = fileName(program);
    const root = new PreopenDirectory("/", new Map());
    root.dir.contents.set("include", this.#include).set(file, fileOf(program.text));
    const descriptors = [new OpenFile(fileOf("")), stdout.descriptor, stderr.descriptor, root];
    const wasi = new WASI(["llvm", ...words], [], descriptors, { debug: false });
    const instance = await WebAssembly.instantiate(this.#module, { wasi_snapshot_preview1: wasi.wasiImport });

    let succeeded = false;
    let reason = "clang failed, and did not say why.";
    let crashed = false;
    try {
      succeeded = wasi.start(instance as Parameters<WASI["start"]>[0]) === 0;
    } catch (error) {
      crashed = true;
      reason = crashReason(error as Error, stderr.text);
    }
    const diagnostics = readDiagnostics(stderr.text, file, program.text);
    const isExplained = succeeded || diagnostics.some(({ severity }) => severity === "error");
    if (crashed || !isExplained) diagnostics.unshift(...failure(reason).diagnostics);
    return { output: succeeded ? stdout.text : undefined, printed: stderr.text, diagnostics };
  }
}
