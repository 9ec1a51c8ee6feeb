// The state of one experiment: its two texts, what the engine made of them, and what is selected.
// It knows nothing of the DOM or the address, so that several can live on one page.

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import type { Session } from "./engine/engine";
import type {
  Fault,
  Input,
  Linked,
  Method,
  MethodOnRun,
  Methods,
  Mode,
  Query,
  Repairs,
  Result,
  Rival,
  Setup,
  Step,
  View,
} from "./engine/protocol";

/** A fault, with the text that its offsets refer to. */
export type FaultIn = Fault & { source: string };

/** The texts before and after a paste was repaired, so that it can be undone. */
export interface Rewrite {
  before: Input;
  after: Input;
  repairs: Repairs;
}

/** What the reader is looking for in a run. */
export interface Finding {
  /** The text of the search box. */
  search?: string;
  /** The chosen function, by its name, which outlasts a run. */
  function?: string;
  /** Until it is set, the size of the tree decides. */
  changedOnly?: boolean;
}

type StepName = NonNullable<Linked["step"]>;

export class Experiment {
  readonly ir = signal("");
  readonly passes = signal("");
  readonly setup = signal<Setup>({});
  /** It is only kept here, for links: a Comparison runs it. */
  readonly rival = signal<Rival>({});
  /** Off only after the user has undone a repair. */
  readonly repairing = signal(true);
  readonly input = computed<Input>(() => ({
    ...this.setup.value,
    ir: this.ir.value,
    passes: this.passes.value,
    repair: this.repairing.value,
  }));

  readonly irFault = signal<FaultIn | undefined>(undefined);
  readonly pipelineFault = signal<FaultIn | undefined>(undefined);
  /** What the engine changed in its own copy of the texts, in order to read them. */
  readonly repairs = signal<Repairs>({});
  readonly #rewrite = signal<Rewrite | undefined>(undefined);
  /** What was changed in the texts themselves, until the IR is edited. */
  readonly rewrite = computed(() => {
    const rewrite = this.#rewrite.value;
    return rewrite?.after.ir === this.ir.value ? rewrite : undefined;
  });
  /** Why the engine gave no answer at all. */
  readonly engineError = signal<string | undefined>(undefined);
  readonly busy = signal(true);
  /** The share that is done of a long run or replay, while there is one. */
  readonly progress = signal<number | undefined>(undefined);
  /** Whether the user stopped the last run. */
  readonly stopped = signal(false);

  /** The last good result. It stays while the input is broken, and is then stale. */
  readonly result = signal<Result | undefined>(undefined);
  readonly stale = computed(
    () => this.stopped.value || Boolean(this.irFault.value ?? this.pipelineFault.value ?? this.engineError.value),
  );

  /** An index into the result's steps. */
  readonly selected = signal(0);
  /** The step that a link asked for, until there is a result to find it in. */
  readonly #awaited = signal<StepName | undefined>(undefined);
  readonly #step = computed(() => this.#awaited.value ?? nameOf(this.result.value?.steps ?? [], this.selected.value));
  readonly mode = signal<Mode>("unit");
  /** The name of what the output pane shows in place of text, or "". */
  readonly tab = signal("");
  readonly finding = signal<Finding>({});
  /** The function that the tree, the diff and the remarks are narrowed to: the chosen one, if the result has it. */
  readonly only = computed(() => this.result.value?.functions?.find((name) => name === this.finding.value.function));
  /** The latest view, with the query that it answers. */
  readonly view = signal<(View & Query) | undefined>(undefined);

  /** All that a link to this experiment holds. */
  readonly linked = computed<Linked>(() => ({
    ...this.setup.value,
    ...this.rival.value,
    ir: this.ir.value,
    passes: this.passes.value,
    step: this.#step.value,
    view: this.tab.value || (this.mode.value === "unit" ? "" : this.mode.value),
  }));

  readonly #ask: Session;

  constructor(session: Session, linked: Linked) {
    this.#ask = withProgress(session, this.progress);
    this.open(linked);
    effect(() => {
      this.busy.value = true;
      const timer = setTimeout(() => this.run(), typingPause(this.input.value));
      return () => clearTimeout(timer);
    });
    effect(() => {
      const [run, only] = [this.result.value?.run, this.only.value];
      if (run !== undefined) this.#show({ run, step: this.selected.value, mode: this.mode.value, only });
    });
  }

  /** Replaces the texts, the setup, the selection and the view. */
  open({ step = {}, view = "", engine: _, ir: irAsGiven, passes: passesAsGiven, ...rest }: Linked) {
    const { compare, with: second = "", withOff, ...setup } = rest;
    // An editor would change the line ends anyway, and that must not pass for an edit.
    const [ir = "", passes = ""] = [irAsGiven, passesAsGiven].map((text) => text.replace(/\r\n?/g, "\n"));
    batch(() => {
      const hasSetup = JSON.stringify(setup) === JSON.stringify(this.setup.peek());
      const isRunAlready =
        !this.busy.peek() && !this.stopped.peek() && hasSetup && ir === this.ir.peek() && passes === this.passes.peek();
      this.ir.value = ir;
      this.passes.value = passes;
      if (!hasSetup) this.setup.value = setup;
      this.rival.value = compare ? { compare, with: second.replace(/\r\n?/g, "\n"), withOff } : {};
      this.repairing.value = true;
      this.finding.value = {};
      this.#rewrite.value = undefined;
      this.mode.value = view === "module" || view === "diff" ? view : "unit";
      this.tab.value = view === this.mode.value ? "" : view;
      this.selected.value = isRunAlready ? indexOf(this.result.peek()?.steps ?? [], step) : 0;
      this.#awaited.value = isRunAlready ? undefined : step;
    });
  }

  /** Runs the current texts. Editing them does this by itself. */
  async run() {
    const input = this.input.value;
    this.busy.value = true;
    this.stopped.value = false;
    try {
      const outcome = await this.#ask("run", input);
      if (!outcome) return;
      batch(() => {
        // Even an overtaken result is taken, because it is the one that the engine now keeps.
        if (outcome.result) this.#accept(outcome.result);
        if (input === this.input.value) this.#awaited.value = undefined;
        this.irFault.value = outcome.irFault && { ...outcome.irFault, source: input.ir };
        this.pipelineFault.value = outcome.pipelineFault && { ...outcome.pipelineFault, source: input.passes };
        this.repairs.value = outcome.repairs ?? {};
        this.engineError.value = undefined;
        this.stopped.value = false; // It may have finished before it heard.
      });
    } catch (error) {
      this.engineError.value = (error as Error).message;
    }
    if (input === this.input.value) this.busy.value = false;
  }

  /** Gives up the current run. The last result stays. */
  stop() {
    this.#ask("run", null).catch(() => null); // A failed engine runs nothing either.
    batch(() => {
      this.busy.value = false;
      this.stopped.value = true;
    });
  }

  /** Takes the IR box's text for a whole report: repairs it in place, and adopts the pipeline that it names. */
  async takeAsPasted() {
    this.repairing.value = true;
    const before = this.input.value;
    // A failed engine is already reported beside the result.
    const found = await this.#ask("paste", { ir: before.ir }).catch(() => null);
    if (!found || before.ir !== this.ir.value) return;
    const keepsPasses = !found.passes || before.passes !== this.passes.value;
    const after = { ir: found.ir, passes: keepsPasses ? this.passes.value : found.passes };
    if (after.ir === before.ir && (keepsPasses || after.passes === before.passes)) return;
    batch(() => {
      this.#rewrite.value = { before: { ir: before.ir, passes: this.passes.value }, after, repairs: found.repairs };
      this.ir.value = after.ir;
      this.passes.value = after.passes;
    });
  }

  /** Gives back the texts as they were pasted, and from then on reads them as they stand. */
  undoRepairs() {
    const rewrite = this.rewrite.value;
    batch(() => {
      this.repairing.value = rewrite !== undefined && !rewrite.repairs.ir;
      this.#rewrite.value = undefined;
      if (!rewrite) return;
      this.ir.value = rewrite.before.ir;
      if (this.passes.value === rewrite.after.passes) this.passes.value = rewrite.before.passes;
    });
  }

  /** Keeps the repairs of a paste, and stops listing them. */
  acceptRepairs() {
    this.#rewrite.value = undefined;
  }

  /** Lists what could be typed at a place in a pipeline. */
  complete(passes: string, cursor: number) {
    return this.#ask("complete", { passes, cursor });
  }

  /** Checks peephole rules. The engine remembers its verdicts, so a run does not check them again. */
  checkRules(rules: string) {
    return this.#ask("checkRules", { rules });
  }

  /** Changes a part of the setup. */
  configure(change: Setup) {
    this.setup.value = { ...this.setup.value, ...change };
  }

  /** Asks the engine something that needs no result. It gives null if a newer question came. */
  ask<M extends Exclude<Method, MethodOnRun>>(method: M, params: Methods[M]["params"]) {
    return this.#ask(method, params);
  }

  /** Asks the engine about the last good result. It gives null if there is none, or a newer question came. */
  async askAboutResult<M extends MethodOnRun>(
    method: M,
    params: Omit<Methods[M]["params"], "run">,
    onProgress?: (reply: Methods[M]["reply"]) => void,
  ) {
    const run = this.result.value?.run;
    return run === undefined ? null : this.#ask(method, { ...params, run } as Methods[M]["params"], onProgress);
  }

  #accept(result: Result) {
    this.selected.value = indexOf(result.steps, this.#step.value);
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

/** Keeps a signal at the progress of the latest call that reports any. A new run silences those before it. */
function withProgress(session: Session, progress: Signal<number | undefined>): Session {
  let [calls, latest] = [0, 0];
  return (method, params, onProgress) => {
    const call = ++calls;
    const report = (done?: number) => {
      if (call < latest) return;
      latest = call;
      progress.value = done && Math.floor(done * 100) / 100; // A repaint for each report would slow the run.
    };
    if (method === "run") report(undefined);
    return session(method, params, onProgress, report).finally(() => call === latest && report(undefined));
  };
}

/** Milliseconds to wait for more typing: next to none, unless the IR is costly to send. */
function typingPause({ ir }: Input): number {
  return Math.min(ir.length / 1000, 400);
}

function namesakes(steps: Step[], { name = "", unit = "" }: StepName): number[] {
  return steps.flatMap((step, i) => (step.name === name && (step.unit ?? "") === unit ? [i] : []));
}

/** Names a step so that it can be found in another run. The root needs no name. */
function nameOf(steps: Step[], index: number): StepName {
  const step = steps[index];
  if (!step || index === 0) return {};
  return { name: step.name, unit: step.unit ?? "", nth: namesakes(steps, step).indexOf(index) };
}

/** Finds a step by its name, or else gives the root. */
function indexOf(steps: Step[], name: StepName): number {
  return namesakes(steps, name)[name.nth ?? 0] ?? 0;
}
