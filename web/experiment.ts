// The state of one experiment: its two texts, what the engine made of them, and what is selected.
// It knows nothing of the DOM or the address, so that several can live on one page.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Session } from "./engine/engine";
import type { Fault, Input, Mode, Query, Result, Step, View } from "./engine/protocol";

/** A fault, with the text that its offsets refer to. */
export type FaultIn = Fault & { source: string };

export class Experiment {
  readonly ir = signal("");
  readonly passes = signal("");
  readonly input = computed<Input>(() => ({ ir: this.ir.value, passes: this.passes.value }));

  readonly irFault = signal<FaultIn | undefined>(undefined);
  readonly pipelineFault = signal<FaultIn | undefined>(undefined);
  /** Why the engine gave no answer at all. */
  readonly engineError = signal<string | undefined>(undefined);
  readonly busy = signal(true);

  /** The last good result. It stays while the input is broken, and is then stale. */
  readonly result = signal<Result | undefined>(undefined);
  readonly stale = computed(() => Boolean(this.irFault.value ?? this.pipelineFault.value ?? this.engineError.value));

  /** An index into the result's steps. */
  readonly selected = signal(0);
  readonly mode = signal<Mode>("unit");
  /** The latest view, with the query that it answers. */
  readonly view = signal<(View & Query) | undefined>(undefined);

  readonly #ask: Session;

  constructor(session: Session, input: Input) {
    this.#ask = session;
    this.open(input);
    effect(() => {
      this.busy.value = true;
      const timer = setTimeout(() => this.run(), typingPause(this.input.value));
      return () => clearTimeout(timer);
    });
    effect(() => {
      const run = this.result.value?.run;
      if (run !== undefined) this.#show({ run, step: this.selected.value, mode: this.mode.value });
    });
  }

  /** Replaces both texts. */
  open({ ir, passes }: Input) {
    batch(() => {
      this.ir.value = ir;
      this.passes.value = passes;
      this.selected.value = 0;
    });
  }

  /** Runs the current texts. Editing them does this by itself. */
  async run() {
    const input = this.input.value;
    this.busy.value = true;
    try {
      const outcome = await this.#ask("run", input);
      if (!outcome) return;
      batch(() => {
        // Even an overtaken result is taken, because it is the one that the engine now keeps.
        if (outcome.result) this.#accept(outcome.result);
        this.irFault.value = outcome.irFault && { ...outcome.irFault, source: input.ir };
        this.pipelineFault.value = outcome.pipelineFault && { ...outcome.pipelineFault, source: input.passes };
        this.engineError.value = undefined;
      });
    } catch (error) {
      this.engineError.value = (error as Error).message;
    }
    if (input === this.input.value) this.busy.value = false;
  }

  /** Lists what could be typed at a place in a pipeline. */
  complete(passes: string, cursor: number) {
    return this.#ask("complete", { passes, cursor });
  }

  #accept(result: Result) {
    this.selected.value = counterpart(this.result.value?.steps ?? [], this.selected.value, result.steps);
    this.result.value = result;
  }

  #latestQuery: Query | undefined;

  async #show(query: Query) {
    this.#latestQuery = query;
    try {
      const view = await this.#ask("show", query);
      if (query !== this.#latestQuery) return;
      if (view) this.view.value = { ...view, ...query };
      else if (!this.busy.value && !this.stale.value) this.run(); // A restart lost the trace.
    } catch (error) {
      this.engineError.value = (error as Error).message;
    }
  }
}

/** Milliseconds to wait for more typing: next to none, unless the IR is costly to send. */
function typingPause({ ir }: Input): number {
  return Math.min(ir.length / 1000, 400);
}

/** Finds the step of a new run that stands where `index` stood in the old one, or else the root. */
function counterpart(before: Step[], index: number, after: Step[]): number {
  const step = before[index];
  if (!step || index === 0) return 0;
  const namesakes = (steps: Step[]) =>
    steps.flatMap(({ name, unit }, i) => (name === step.name && unit === step.unit ? [i] : []));
  return namesakes(after)[namesakes(before).indexOf(index)] ?? 0;
}
