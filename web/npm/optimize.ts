// optimize(), on any host. index.d.ts documents it.

import type { Engine, Session } from "../engine/engine";
import type { Fault, Input } from "../engine/protocol";
import type * as Api from "./index";

export class InputError extends Error implements Api.InputError {
  override readonly name = "InputError";
  readonly input: "ir" | "passes";
  readonly line: number;
  readonly from: number;
  readonly to: number;
  readonly note?: string;
  readonly suggestion?: string;

  constructor(input: "ir" | "passes", fault: Fault) {
    super(`${input}:${fault.line}: ${fault.message}`);
    this.input = input;
    this.line = fault.line;
    this.from = fault.from;
    this.to = fault.to;
    this.note = fault.note;
    this.suggestion = fault.suggestion;
  }
}

export class CheckError extends Error implements Api.CheckError {
  override readonly name = "CheckError";
  readonly pass: string;

  constructor(message: string, pass: string) {
    super(message);
    this.pass = pass;
  }
}

/** Opens a session in which calls take turns, because a newer request would cancel an older one. */
export function takingTurns(engine: Engine) {
  const ask = engine.openSession();
  let queue: Promise<unknown> = Promise.resolve();
  return <Reply>(call: (ask: Session) => Promise<Reply>) => {
    const turn = queue.then(() => call(ask));
    queue = turn.catch(() => {});
    return turn;
  };
}

export function optimizer(engine: Engine): typeof Api.optimize {
  const inTurn = takingTurns(engine);
  return async (ir, passes, { repair = false, checkEach = false } = {}) => {
    if (typeof ir !== "string" || typeof passes !== "string") {
      throw new TypeError("optimize takes two strings: the IR and the pipeline");
    }
    return inTurn((ask) => run(ask, { ir, passes, repair, checkEach }));
  };
}

async function run(ask: Session, input: Input): Promise<Api.Optimized> {
  const { irFault, pipelineFault, result, repairs } = (await ask("run", input)) ?? {};
  if (irFault) throw new InputError("ir", irFault);
  if (pipelineFault) throw new InputError("passes", pipelineFault);
  const checked = (input.checkEach && result?.steps) || [];
  const blamed = checked.find(({ check }) => check?.status === "differs");
  if (result?.failure && blamed) throw new CheckError(result.failure, blamed.name);
  if (result?.failure) throw new Error(result.failure);
  if (!result) throw new Error("The engine restarted before it gave the result.");
  return {
    ir: result.output,
    printed: result.printed ?? "",
    warnings: result.warnings ?? [],
    repairs: [...(repairs?.ir ?? []), ...(repairs?.passes ?? [])],
    checks: checked.flatMap(({ name, unit = "", check }) =>
      check
        ? [{ pass: name, unit, proved: check.status === "proved", inputs: check.inputs ?? 0, text: check.text }]
        : [],
    ),
  };
}
