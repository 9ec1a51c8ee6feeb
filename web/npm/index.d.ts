// The API of the npm package. It is published as it stands, and the code is checked against it.

export interface OptimizeOptions {
  /** Takes both texts as people paste and type them. Without it, they are read as opt reads them. */
  repair?: boolean;
  /** As `optplay -check-each`: proves or runs what each pass changes, and rejects with a CheckError at a difference. */
  checkEach?: boolean;
}

/** What came of comparing the IR before and after one pass. */
export interface Check {
  pass: string;
  /** Such as "@f" or "%loop in @f"; empty for the module. */
  unit: string;
  /** Whether all that the pass changed was proved right, and not only run. */
  proved: boolean;
  /** How many inputs showed no difference; 0 if none could be run. */
  inputs: number;
  /** Such as "proved for all inputs" or "no difference on 24 inputs", with why anything could not be run. */
  text: string;
}

export interface Optimized {
  /** The module after the pipeline, as `optplay -S` prints it. */
  ir: string;
  /** What passes such as print<domtree> wrote. */
  printed: string;
  /** For example, that a pass of LLVM's is not implemented and was skipped. */
  warnings: string[];
  /** One sentence for each repair. Empty unless `repair` was asked for. */
  repairs: string[];
  /** One for each pass that changed the IR. Empty unless `checkEach` was asked for. */
  checks: Check[];
}

/**
 * Runs a pipeline, written as for `opt -passes=`, on a module of LLVM IR. It may come with flags,
 * as in `-passes=loop-unroll -unroll-count=2`. The work is done in a worker,
 * one call after another. It rejects with an InputError if a text is at fault, and otherwise with an Error.
 */
export function optimize(ir: string, passes: string, options?: OptimizeOptions): Promise<Optimized>;

/** A pass changed what a function does. The message gives the input and both outcomes. */
export class CheckError extends Error {
  private constructor();
  readonly pass: string;
}

/** A fault in one of the two texts. */
export class InputError extends Error {
  private constructor();
  readonly input: "ir" | "passes";
  /** Counted from 1. */
  readonly line: number;
  /** The fault is `text.slice(from, to)`. */
  readonly from: number;
  readonly to: number;
  readonly note?: string;
  /** Text to try in place of the whole input. */
  readonly suggestion?: string;
}
