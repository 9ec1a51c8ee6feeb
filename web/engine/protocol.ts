// The messages between the page and the engine. Go's side is packages engine and bridge, under playground/.
// Offsets count UTF-16 code units, as JavaScript does.

import type { CallMethods } from "./call";
import type { ExplainMethods, Span } from "./explain";
import type { GraphQuery, Picture } from "./graph";
import type { LessonReading } from "./lesson";
import type { ReduceMethods } from "./reduce";

/** What the engine can be asked, and what it answers. */
export interface Methods extends ExplainMethods, CallMethods, ReduceMethods {
  /** With null, it only stops the run before it. */
  run: { params: Input | null; reply: Outcome };
  show: { params: Query; reply: View };
  graph: { params: GraphQuery; reply: Picture };
  /** Says what held the passes back. */
  causes: { params: { run: number }; reply: Cause[] };
  complete: { params: { passes: string; cursor: number }; reply: Completions };
  /** The diff from the module that another run gave to this one's. Its text is empty if only names differ. */
  compare: { params: { run: number; from: number }; reply: View };
  /** Names the rules that are right, and places the fault in each of the others. */
  checkRules: { params: { rules: string }; reply: { right?: string[]; faults?: Fault[] } };
  /** Finds the IR and the pipeline in one text. `passes` is empty if it names none. */
  paste: { params: { ir: string }; reply: Pasted };
  /** `url` is the site's folder, and `fragment` that of the experiment's link, if it has one. */
  share: { params: { run: number; url: string; fragment: string; step: number; view: string }; reply: Shared };
  readLesson: { params: { text: string }; reply: LessonReading };
  encodeLink: { params: { experiment: Linked }; reply: { fragment?: string; refusal?: string } };
  /** Takes a whole URL, or its fragment from the "#" on. `engine` is this engine's version. */
  decodeLink: { params: { url: string }; reply: { experiment?: Linked; refusal?: string; engine: string } };
}

export type Method = keyof Methods;

/** The methods that ask about a result that the engine keeps. */
export type MethodOnRun = { [M in Method]: Methods[M]["params"] extends { run: number } ? M : never }[Method];

/** A request cancels any earlier one of the same session and method. */
export interface Request<M extends Method = Method> {
  id: number;
  /** Names one user of a shared engine. The engine keeps the last good run of each. */
  session: number;
  method: M;
  params: Methods[M]["params"];
}

export type Response =
  /** The reply is null if the request was cancelled, or asks about a run that is no longer kept. */
  | { type: "reply"; id: number; reply: unknown }
  | { type: "error"; id: number; message: string }
  /** What the reply would be if the work stopped now. */
  | { type: "progress"; id: number; reply: unknown }
  /** `done` is an estimate, from 0 to 1. */
  | { type: "working"; id: number; done?: number }
  | { type: "crash"; message: string };

/** The message that tells of a worker's end. */
export function crashMessage(cause: unknown): string {
  return JSON.stringify({ type: "crash", message: String(cause) } satisfies Response);
}

/** All that decides a run besides its two texts. A link holds it too. */
export interface Setup {
  /** Peephole rules of the user's own. */
  rules?: string;
  /** The keys of the steps that are switched off, with spaces between. */
  off?: string;
  /** Fills in the analyses of each step. */
  showAnalyses?: boolean;
  /** As -verify-analysis-invalidation. */
  checkAnalyses?: boolean;
  /** As -check-each. Fills in the check of each pass that changes the IR. */
  checkEach?: boolean;
}

export interface Input extends Setup {
  ir: string;
  passes: string;
  /** Takes both texts as people paste and type them. Without it, they are read as opt reads them. */
  repair?: boolean;
  /** The pipeline that the keys in `off` belong to, if `passes` is an edit of it. */
  offIn?: string;
}

/** An experiment that was found in one text. */
export interface Pasted {
  ir: string;
  passes: string;
  rules?: string;
  repairs: Repairs;
  /** What the text also holds, and may have been meant. */
  otherIR?: { label: string; text: string }[];
  otherPasses?: string[];
}

/** A second pipeline, to compare with the first on the same IR. The name of each of its parts starts with "with". */
export interface Rival {
  compare?: boolean;
  with?: string;
  /** As `Setup.off`. */
  withOff?: string;
  withStep?: StepName;
  withView?: string;
  withLook?: string;
  /** Whether the second side is `withOutput`, a module that opt printed, in place of the pipeline. */
  withPasted?: boolean;
  withOutput?: string;
}

/** A step, as the one with this name and unit that has `nth` such steps before it. */
export interface StepName {
  name?: string;
  unit?: string;
  nth?: number;
}

/** What a link holds. */
export interface Linked extends Setup, Rival {
  ir: string;
  passes: string;
  /** Whether a repair was undone, so that both texts are read as opt reads them. */
  unrepaired?: boolean;
  /** The selected step. */
  step?: StepName;
  /** A mode or the name of a tab, unless a later version made the link. */
  view?: string;
  /** The reader's other choices. web/look.ts lists them. */
  look?: string;
  /** The version that made the link. The engine fills it in. */
  engine?: string;
}

/** Either a result, or a fault in one or both of the inputs. */
export interface Outcome {
  irFault?: Fault;
  pipelineFault?: Fault;
  result?: Result;
  repairs?: Repairs;
}

/** How each text had to be changed to be read, in sentences. */
export interface Repairs {
  /** The pipeline with its misspelt flags put right, if it has any. */
  passesFix?: string;
  ir?: string[];
  passes?: string[];
}

/** An experiment written for other places. */
export interface Shared {
  command: string;
  markdown: string;
  test?: string;
  embed: string;
  frame?: string;
  /** An address that sends the experiment to Compiler Explorer. */
  explorer?: string;
}

export interface Fault {
  from: number;
  to: number;
  line: number;
  message: string;
  note?: string;
  /** Text to try in place of the whole input. */
  suggestion?: string;
}

export interface Result {
  /** The id of the request that made this result. */
  run: number;
  /** The pass tree in preorder. The first step is the whole pipeline. */
  steps: Step[];
  warnings?: string[];
  /** Why the pipeline stopped early. The steps up to there are kept. */
  failure?: string;
  /** "check" if `Setup.checkEach` found a difference, and "limit" if the trace grew too large. */
  failureKind?: "pass" | "check" | "limit";
  instructionsBefore: number;
  instructionsAfter: number;
  milliseconds: number;
  /** The shell command that asks LLVM's opt for the same. */
  command: string;
  /** The pipeline and then the pass "rules", if there are right rules that it does not run. */
  withRules?: string;
  /** The names of all that had a body at some time. */
  functions?: string[];
  /** A sentence on each pass, by its name without parameters. */
  summaries?: Record<string, string>;
  /** Likewise, where it is known to differ from LLVM's. */
  differences?: Record<string, string>;
  /** The steps that are off, and the instructions that would be left with all on, or -1 if that run fails. */
  switched?: { keys: string[]; instructionsAllOn: number };
  /** The pipeline with its presets spelled out, if it has any. */
  expanded?: string;
  /** How that differs from the preset, if it does. */
  expansionLoses?: string;
}

/** A reason why some passes did nothing. Each text that its fix changes is given whole. */
export interface Cause {
  message: string;
  action: string;
  ir?: string;
  passes?: string;
}

export interface Step {
  /** Empty for a manager's turn on one of its units. */
  name: string;
  depth: number;
  /** The function, loop or call-graph component that the step ran on; absent for the module. */
  unit?: string;
  /** Whether a manager ran this step although the pipeline does not name it. */
  implicit?: boolean;
  /** Why the step did not run. */
  skipped?: string;
  /** Whether the run stopped at this pass. */
  failed?: boolean;
  /** Names the step for `Setup.off`; absent if it cannot be switched off. */
  key?: string;
  /** By index in the result's functions: those of its unit, or those that a module pass changed. */
  about?: number[];
  /** What it did with the cache of analyses, leaving out what the steps inside it did. */
  analyses?: { computed?: string[]; reused?: string[]; dropped?: string[]; kept?: string[] };
  /** What came of running the IR before and after this pass. */
  check?: { status: "same" | "differs" | "unchecked"; inputs?: number; text: string };
  changed?: boolean;
  added?: number;
  removed?: number;
  modified?: number;
  moved?: number;
}

/** The step's own unit after it, the whole module after it, or what it changed. */
export type Mode = "unit" | "module" | "diff";

export interface Query {
  run: number;
  step: number;
  mode: Mode;
  /** The function, such as "@f", that the diff and the remarks are narrowed to. */
  only?: string;
}

export interface View {
  text: string;
  /** For a diff, one character a line: " " kept, "+" added, "-" removed, "<" moved from, ">" moved to, "." folded. */
  marks?: string;
  /** The words in which two versions of a line differ. */
  changes?: Span[];
  /** Each removed line that starts a version which the next one replaces. */
  pairs?: number[];
  /** How kept lines used to read, if they were numbered otherwise. */
  before?: { line: number; text: string }[];
  remarks?: Remark[];
  /** How many more remarks there are than were sent. */
  moreRemarks?: number;
  /** What passes such as print<domtree> wrote. */
  printed?: string;
}

export interface Remark {
  pass: string;
  text: string;
  missed?: boolean;
  /** The function that it is about, if any. */
  function?: string;
}

export interface Completions {
  from: number;
  to: number;
  options?: Completion[];
}

export interface Completion {
  text: string;
  /** The level that a pass runs at, or what else the option is. */
  detail?: string;
  summary?: string;
  /** Whether this is a pass of LLVM's that would be skipped. */
  skipped?: boolean;
}
