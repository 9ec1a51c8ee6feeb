// prove(), on any host. index.d.ts documents it.

import type { Engine, Session } from "../engine/engine";
import type * as Api from "./index";
import { InputError, takingTurns } from "./optimize";

export function prover(engine: Engine): typeof Api.prove {
  const inTurn = takingTurns(engine);
  return async (ir, options = {}) => {
    if (typeof ir !== "string") throw new TypeError("prove takes a string: the IR");
    const { effort = 1 } = options;
    if (!Number.isSafeInteger(effort) || effort < 1) throw new RangeError("effort is a whole number, from 1 up");
    return inTurn((ask) => judge(ask, ir, options));
  };
}

async function judge(ask: Session, ir: string, { repair, effort, signal }: Api.ProveOptions): Promise<Api.Proofs> {
  signal?.throwIfAborted();
  const cancel = () => ask("cancel", { methods: ["prove"] }).catch(() => null); // A failed engine proves nothing either.
  signal?.addEventListener("abort", cancel);
  const reply = await ask("prove", { ir, repair, effort }).finally(() => signal?.removeEventListener("abort", cancel));
  signal?.throwIfAborted();
  if (!reply) throw new Error("The engine restarted before it gave the result.");
  const fault = reply.irFault ?? reply.unpaired?.[0];
  if (fault) throw new InputError("ir", fault);
  return {
    pairs: (reply.pairs ?? []).map(({ source, target, verdict, report, coversUndef = false, inputs = 0, example }) => ({
      source,
      target,
      verdict,
      text: report,
      coversUndef,
      inputs,
      example,
    })),
    repairs: reply.repairs ?? [],
  };
}
