// The messages between the page and the engine. What each method takes and gives is generated from Go, in messages.ts.
// Each is a line of JSON, which a long text may follow. Offsets count UTF-16 code units, as JavaScript does.

import type { GraphNode, Input, Linked, Methods as SentMethods, SentOutcome, Spot } from "./messages";
import type { Result } from "./results";

export type * from "./messages";

export type { Result, Step } from "./results";

export type Outcome = Omit<SentOutcome, "result"> & { result?: Result };

type Running = { params: SentMethods["run"]["params"]; reply: Outcome };

/** What a session takes and gives. */
export interface Methods extends Omit<SentMethods, "run" | "check"> {
  run: Running;
  check: Running;
}

export type Method = keyof Methods;

/** The methods that ask about a result that the engine keeps. */
export type MethodOnRun = { [M in Method]: Methods[M]["params"] extends { run: number } ? M : never }[Method];

/** A request cancels any earlier one of the same session and method. */
export interface Request {
  id: number;
  /** Names one user of a shared engine. The engine keeps the last good run of each. */
  session: number;
  method: Method;
  params: unknown;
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
export type Setup = Omit<Input, "ir" | "passes" | "repair" | "offIn" | "lines" | "explain">;

/** A second pipeline, to compare with the first on the same IR. */
export type Rival = Pick<Linked, "compare" | Extract<keyof Linked, `with${string}`>>;

export type Query = Methods["show"]["params"];

/** The step's own unit after it, the whole module after it, or what it changed. */
export type Mode = Query["mode"];

/** A view's text, or the input if the mode is "". */
export type Sheet = Pick<Spot, "step" | "mode" | "only">;

export type GraphQuery = Methods["graph"]["params"];

/** The identity of a block or a function. It is the same at every step of a run. */
export type Id = GraphNode["id"];

export type Change = NonNullable<GraphNode["change"]>;
