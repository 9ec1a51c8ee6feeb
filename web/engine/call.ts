// Interpreting a call. Go's side is playground/engine/call.go.

import type { Id } from "./graph";

export interface CallMethods {
  /** A blank call is made up. */
  call: { params: { run: number; step: number; call: string }; reply: Trial };
  /** The input with the counts of a call written into it. */
  profile: { params: { run: number; call: string }; reply: { ir?: string; fault?: string } };
  /** Ends the session's requests of these methods. */
  cancel: { params: { methods: string[] }; reply: null };
}

/** What a call does before and after a step. */
export interface Trial {
  call: string;
  function?: string;
  signature?: string;
  /** A call for each function. */
  samples?: { function: string; call: string }[];
  /** Why the call cannot be made. */
  fault?: string;
  before?: Behaviour;
  after?: Behaviour;
  verdict?: string;
  /** The two differ, and nothing is known to allow that. */
  suspect?: boolean;
  /** After the step. */
  counts?: { blocks: { id: Id; count: number }[]; edges: { from: Id; to: Id; count: number }[] };
}

export interface Behaviour {
  ending: string;
  value?: string;
  stopped?: boolean;
  executed: number;
  output?: string;
  written?: { name: string; text: string }[];
  /** Where it stopped, then the nearest calls that led there. */
  stack?: Site[];
  moreCalls?: number;
  /** How the poison, the undef or the pointer came about, and where. */
  originNote?: string;
  origin?: Site;
}

export interface Site {
  function?: string;
  text: string;
  /** In the input, unless a pass made it. */
  line?: number;
}
