// The engine's answers about what is under the pointer. Lines and columns count from 0.

import type { Mode, Remark } from "./protocol";

export interface ExplainMethods {
  history: { params: { run: number; spot?: Spot; instruction?: number }; reply: History };
  /** The lines of a text that show any of some instructions. */
  locate: { params: { run: number; step: number; mode: Spot["mode"]; instructions: number[] }; reply: number[] };
  hint: { params: Spot & { run: number }; reply: Hint };
  passHint: { params: { passes: string; cursor: number }; reply: Hint };
  /** What the filters would hide, in order. A span from column 0 is a whole line. */
  clutter: { params: { text: string; hide: Filters }; reply: Span[] };
}

/** A place in a view's text, or in the input if the mode is "". */
export interface Spot {
  step: number;
  mode: Mode | "";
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
}
