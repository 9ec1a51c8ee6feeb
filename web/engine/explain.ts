// The engine's answers about what is under the pointer. Lines and columns count from 0.

import type { Mode, Remark } from "./protocol";

export interface ExplainMethods {
  history: { params: { run: number; spot?: Spot; instruction?: number }; reply: History };
  /** The lines of a text that show any of some instructions. */
  locate: { params: Sheet & { run: number; instructions: number[] }; reply: number[] };
  hint: { params: Spot & { run: number }; reply: Hint };
  passHint: { params: { passes: string; cursor: number }; reply: Hint };
  /** What the filters would hide, in order. A span from column 0 is a whole line. */
  clutter: { params: { text: string; hide: Filters }; reply: Span[] };
}

/** A view's text, or the input if the mode is "". */
export interface Sheet {
  step: number;
  mode: Mode | "";
  /** As `Query.only`. */
  only?: string;
}

export interface Spot extends Sheet {
  line: number;
  column: number;
  /** A diff's kept line is meant as it was before the step. */
  before?: boolean;
}

export interface Span {
  line: number;
  from: number;
  to: number;
}

export interface Filters {
  debug: boolean;
  attributes: boolean;
  metadata: boolean;
}

export interface History {
  instruction: number;
  /** None if there is no instruction at the spot. */
  events: HistoryEvent[];
  survives: boolean;
  /** The ends of all its copies, of which the events follow at most one. */
  fates?: Fate[];
  /** Such as "deleted in @f, kept in @g", if they ended in several functions. */
  verdict?: string;
}

export interface Fate {
  kind: "deleted" | "replaced" | "kept";
  summary: string;
  /** One of those copies, unless they went as soon as they were made. */
  instruction?: number;
}

export interface HistoryEvent {
  step: number;
  kind: "input" | "made" | "changed" | "moved" | "copied" | "replaced" | "deleted" | "kept";
  /** What the step did, as a sentence without its subject. */
  summary: string;
  function?: string;
  text?: string;
  changes?: Span[];
  remarks?: Remark[];
  /** The instruction that is followed, before the step and after it. */
  instructions: number[];
  /** A copy or a replacement that has a history of its own. */
  other?: number;
}

export interface Hint {
  from: number;
  to: number;
  /** Empty if there is nothing to say. */
  title: string;
  sentence?: string;
  facts?: { name: string; text: string }[];
  uses?: string[];
  moreUses?: number;
  /** Of a pass, where it is known to differ from LLVM's. */
  differences?: string;
}
