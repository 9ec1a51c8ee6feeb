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

export interface ProveOptions {
  /** Takes the IR as people paste it, such as Alive2's output. */
  repair?: boolean;
  /** How many times the usual work the solver may spend on each pair. */
  effort?: number;
  /** Ends the proof. The call then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** An argument or an instruction, with its value if it has one, such as "-128" or "poison". */
export interface Valued {
  text: string;
  value?: string;
}

/** What one function does on an input. */
export interface Course {
  /** The instructions that run, in order. */
  steps?: Valued[];
  /** Such as "returns 5". */
  outcome: string;
}

/** An input on which the target does what the source cannot. */
export interface Counterexample {
  /** Such as "returns poison". */
  what: string;
  args?: Valued[];
  /** A line for each buffer or variable that the caller has filled. */
  memory?: string[];
  source: Course;
  target: Course;
}

/** The verdict on one pair. */
export interface Proof {
  /** Such as "@src". */
  source: string;
  target: string;
  verdict: "proved" | "wrong" | "undecided";
  /** The verdict as `optplay prove` prints it. */
  text: string;
  /** Whether it is proved for arguments that are undef too. */
  coversUndef: boolean;
  /** How many inputs were run in place of a proof, if it is undecided. */
  inputs: number;
  /** If it is wrong. */
  example?: Counterexample;
}

export interface Proofs {
  /** At least one, in the order of the sources. */
  pairs: Proof[];
  /** One sentence for each repair. Empty unless `repair` was asked for. */
  repairs: string[];
}

/**
 * Decides whether each function `@tgtNAME` of a module may replace `@srcNAME`. A wrong pair is a result like any other.
 * It rejects with an InputError if the IR has a fault, has no pair, or lacks a partner of the same type for some function.
 */
export function prove(ir: string, options?: ProveOptions): Promise<Proofs>;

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
