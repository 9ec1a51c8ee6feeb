// Keeps the IR of an experiment following its source, once the browser has the compiler.

import { computed, effect, signal } from "@preact/signals";
import { type Compiled, compiler, type Diagnostic } from "../compiler/compiler";
import type { Program } from "../compiler/options";
import type { Experiment } from "../experiment";
import type { SourceFault } from "./state";

/** Milliseconds to wait for more typing. A half-typed line is seldom valid C. */
const pause = 300;

export class Compiling {
  readonly isBusy = signal(false);
  /** Whether the IR should be made anew. Edits to it are never replaced unasked. */
  readonly isWanted = computed(() => {
    const { isShown, isStale, isDetached } = this.#experiment.source;
    return isShown.value && isStale.value && !isDetached.value;
  });
  readonly hasCompiler = computed(() => compiler.state.value.kind === "ready");

  readonly #experiment: Experiment;
  #job: { program: Program; opening: number; work: AbortController } | undefined;

  constructor(experiment: Experiment) {
    this.#experiment = experiment;
    effect(() => this.#follow());
  }

  #follow() {
    const { source, openings } = this.#experiment;
    const [program, opening] = [source.program.value, openings.value];
    const starts = this.isWanted.value && this.hasCompiler.value && program.text.trim() !== "";
    // The IR comes first, and ends the want. Its lines are still to come.
    const isSameJob = this.#job?.program === program && this.#job.opening === opening;
    if (isSameJob && !source.isStale.value) return;
    this.#job?.work.abort();
    this.#job = undefined;
    this.isBusy.value = starts;
    if (!starts) return;
    const work = new AbortController();
    this.#job = { program, opening, work };
    setTimeout(() => this.#compile(program, work.signal), pause);
  }

  async #compile(program: Program, overtaken: AbortSignal) {
    const { source } = this.#experiment;
    const take = ({ ir, diagnostics }: Compiled) => {
      const faults = faultsOf(diagnostics, program.text);
      if (ir === undefined) source.refuse(faults);
      else if (source.isStale.value) source.accept({ program, ir, warnings: faults });
    };
    const compiled = await compiler.compile(program, overtaken, take).catch(() => null); // It was overtaken.
    if (!compiled || overtaken.aborted) return;
    take(compiled);
    const lines = await this.#lineTable(compiled);
    if (overtaken.aborted) return;
    if (lines) source.addLines(lines);
    this.isBusy.value = false;
  }

  /** A failed engine is already reported beside the result, and the IR can do without linked lines. */
  async #lineTable({ ir, located }: Compiled): Promise<string | undefined> {
    if (!ir || !located) return undefined;
    const table = await this.#experiment.ask("lineTable", { ir, located }).catch(() => null);
    return table?.lines;
  }
}

/** Gives each error and warning its line, and the first of the notes that follow it. */
function faultsOf(diagnostics: Diagnostic[], source: string): SourceFault[] {
  const lineOf = ({ from }: Diagnostic) => (from === undefined ? 0 : source.slice(0, from).split("\n").length);
  const asNote = (next: Diagnostic | undefined) => {
    if (next?.severity !== "note") return undefined;
    return next.from === undefined ? next.message : `Line ${lineOf(next)}: ${next.message}`;
  };
  return diagnostics.flatMap((diagnostic, index) => {
    const { severity, message, from = 0, to = from } = diagnostic;
    if (severity === "note") return [];
    return { severity, message, from, to, source, line: lineOf(diagnostic), note: asNote(diagnostics[index + 1]) };
  });
}
