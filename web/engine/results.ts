// A run's reply is packed, so that it costs little beside the run. This unpacks it, and answers from it what it can.

import type { Session } from "./engine";
import type { Analyses, Check, Label, Outline, Plan, Methods as Sent, SentRun, View } from "./messages";
import type { Method, Outcome, Query } from "./protocol";

/** A pass on a unit, a manager, or a manager's turn on one of its units. */
export interface Step extends Label {
  depth: number;
  /** "@f", "%header in @f" or "@f, @g"; none for the module. */
  unit?: string;
  /** By index in the result's functions, those of the unit, or those that a module pass changed. */
  about?: number[];
  /** Why it did not run. */
  skipped?: string;
  /** Whether the run stopped at this pass. */
  failed?: boolean;
  changed?: boolean;
  /** What it did on balance, in instructions. A step can change other things and have no counts. */
  added?: number;
  removed?: number;
  analyses?: Analyses;
  check?: Check;
}

export interface Result extends Omit<SentRun, "plan" | "outline">, Plan {
  /** In preorder; the first is the whole pipeline. */
  steps: Step[];
  /** The module that the pipeline left, or "" if a pass failed. */
  output: string;
}

/** Sends a request. A long text travels beside the JSON, both ways, where it needs no escaping. */
export type Send = (
  method: Method,
  params: unknown,
  extras: { text?: string; onProgress?(reply: never): void; onWorking?(done: number): void },
) => Promise<{ reply: unknown; text?: string }>;

export function sessionOver(send: Send): Session {
  // Replies come in the order in which the engine kept their runs.
  let plan: Plan | undefined;
  let last: Pick<Result, "run" | "output" | "printed"> | undefined;
  let showing = 0;

  async function run(method: Method, input: Sent["run"]["params"], onWorking?: (done: number) => void) {
    const { reply, text: output = "" } = await send(method, input && { ...input, ir: "" }, {
      text: input?.ir,
      onWorking,
    });
    const outcome = reply as Sent["run"]["reply"] | null;
    if (!outcome?.result) return outcome;
    const { plan: newPlan, outline, ...rest } = outcome.result;
    plan = (newPlan ?? plan) as Plan;
    last = { run: rest.run, output, printed: rest.printed };
    const { labels } = plan;
    let steps: Step[] | undefined;
    const result: Result = {
      ...plan,
      ...rest,
      output,
      // optimize() seldom needs them.
      get steps() {
        steps ??= unpack(outline, labels);
        return steps;
      },
    };
    return { ...outcome, result } satisfies Outcome;
  }

  async function show(query: Query, onWorking?: (done: number) => void) {
    if (last?.output && query.run === last.run && query.step === 0 && query.mode !== "diff") {
      if (showing > 0) send("cancel", { methods: ["show"] }, {}).catch(() => null); // as a request would
      return { text: last.output, printed: last.printed, areUnheard: true } satisfies View;
    }
    showing++;
    return (await send("show", query, { onWorking }).finally(() => showing--)).reply;
  }

  const ask = async (method: Method, params: unknown, onProgress?: () => void, onWorking?: (done: number) => void) => {
    if (method === "run" || method === "check") return run(method, params as Sent["run"]["params"], onWorking);
    if (method === "show") return show(params as Query, onWorking);
    if (method === "encodeLink") {
      const { experiment } = params as Sent["encodeLink"]["params"];
      return (await send(method, { experiment: { ...experiment, ir: "" } }, { text: experiment.ir })).reply;
    }
    if (method === "paste") {
      const { ir } = params as Sent["paste"]["params"];
      const found = (await send(method, { ir: "" }, { text: ir })).reply as Sent["paste"]["reply"] | null;
      return found && { ...found, ir: found.ir || ir };
    }
    return (await send(method, params, { onProgress, onWorking })).reply;
  };
  return ask as Session;
}

/** Reads what playground/engine/outline.go writes. */
function unpack({ steps: packed, scopes, skips, details = [] }: Outline, labels: Label[]): Step[] {
  const bytes = atob(packed);
  let at = 0;
  const next = () => {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes.charCodeAt(at++);
      number |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return number;
    }
  };
  const steps: Step[] = [];
  while (at < bytes.length) {
    const { name, key, implicit } = labels[next()] as Label;
    const scope = scopes[next()];
    const depth = next();
    const state = next();
    const changed = (state & 1) !== 0;
    const added = changed ? next() : 0;
    const removed = changed ? next() : 0;
    const skipped = skips[state >> 2] || undefined;
    const failed = (state & 2) !== 0;
    steps.push({
      name,
      key,
      implicit,
      unit: scope?.unit,
      about: scope?.about,
      depth,
      skipped,
      failed,
      changed,
      added,
      removed,
    });
  }
  for (const { step, ...detail } of details) Object.assign(steps[step] as Step, detail);
  return steps;
}
