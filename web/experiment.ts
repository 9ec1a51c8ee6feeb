// The state of one experiment: its two texts, what the engine made of them, and what is selected.
// It knows nothing of the DOM or the address, so that several can live on one page.

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { Answer, type Recipe, type Source, type Wait } from "./answer";
import type { Session } from "./engine/engine";
import { withProgress } from "./engine/progress";
import type {
  Fault,
  Input,
  Linked,
  Method,
  MethodOnRun,
  Methods,
  Mode,
  Outcome,
  Pasted,
  Query,
  Repairs,
  Result,
  Rival,
  Setup,
  StepName,
  View,
} from "./engine/protocol";
import { Explaining } from "./explaining";
import { type Display, type Finding, type Framing, joinLook, splitLook } from "./look";
import { SourceState } from "./source/state";
import { indexOf, nameOf } from "./step-names";

/** A fault, with the text that its offsets refer to. */
export type FaultIn = Fault & { source: string };

/** The texts before and after a paste was repaired, so that it can be undone. */
export interface Rewrite {
  before: Input;
  after: Input;
  repairs: Repairs;
  /** All that the text offered, with what was taken. */
  modules: NonNullable<Pasted["otherIR"]>;
  pipelines: string[];
}

export class Experiment implements Source {
  /** Counts the experiments that have been opened in this one's place. To open one is no edit. */
  readonly openings = signal(0);
  /** Whether a link or a draft is being read, which will take the place of these texts. */
  readonly isOpening = signal(false);

  readonly ir = signal("");
  readonly source = new SourceState(this.ir);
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
    ...(this.source.lines.value && { lines: this.source.lines.value }),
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
  /** Whether a second run is checking each pass, after the first has given the result. */
  readonly checking = signal(false);
  /** The share that is done of a long run or replay, while there is one. */
  readonly progress = signal<number | undefined>(undefined);
  /** Whether the user stopped the last run. */
  readonly stopped = signal(false);

  /** The last good result. It stays while the input is broken, and is then stale. */
  readonly result = signal<Result | undefined>(undefined);
  readonly stale = computed(
    () => this.stopped.value || Boolean(this.irFault.value ?? this.pipelineFault.value ?? this.engineError.value),
  );

  readonly era = signal(0);
  /** Why the result is not that of the texts as they stand. */
  readonly wait = computed<Wait | undefined>(() => {
    if (this.engineError.value && !this.busy.value) return { message: "The engine gave no answer." };
    if (this.isOpening.value) return { message: "Opening the experiment…", isBusy: true };
    if (this.busy.value)
      return { message: "Running the passes…", isBusy: true, isOfRun: true, toggle: () => this.stop() };
    if (this.stopped.value) return { message: "The run was stopped.", isOfRun: true, toggle: () => this.run() };
    if (!this.stale.value) return undefined;
    const remedy = `Mend the ${this.irFault.value ? "IR" : "pipeline"}`;
    const message = this.result.value ? `This is the last good result. ${remedy}.` : `${remedy} to get a result.`;
    return { message, isFault: true };
  });

  /** An index into the result's steps. */
  readonly selected = signal(0);
  /** The step that a link asked for, until there is a result to find it in. */
  readonly #awaited = signal<StepName | undefined>(undefined);
  readonly #step = computed(() => this.#awaited.value ?? nameOf(this.result.value?.steps ?? [], this.selected.value));
  readonly mode = signal<Mode>("unit");
  /** The name of what the output pane shows in place of text, or "". */
  readonly tab = signal("");
  /** Whether the last IR that could be read has a @src and a @tgt. */
  readonly hasPair = signal(false);
  readonly showsProof = computed(() => this.tab.value === "proof");
  readonly finding = signal<Finding>({});
  readonly framing = signal<Framing>({});
  readonly display: Signal<Display>;
  /** The function that the tree, the diff and the remarks are narrowed to: the chosen one, if the result has it. */
  readonly only = computed(() => this.result.value?.functions?.find((name) => name === this.finding.value.function));
  /** The selected step's text and remarks. */
  readonly text = this.answer("show", {
    question: () => ({ step: this.selected.value, mode: this.mode.value, only: this.only.value }),
    doing: ({ step }) => `Replaying the passes up to ${this.result.value?.steps[step]?.name || "this step"}`,
  });
  /** The latest view, with the query that it answers. */
  readonly view = computed<(View & Query) | undefined>(() => {
    const shown = this.text.shown.value;
    return shown && { ...shown.reply, ...shown.question };
  });

  /** All that a link to this experiment holds. */
  readonly linked = computed<Linked>(() => ({
    ...this.setup.value,
    ...(this.rival.value.compare && this.rival.value),
    ir: this.ir.value,
    passes: this.passes.value,
    source: this.source.linked.value,
    unrepaired: !this.repairing.value || undefined,
    step: this.#step.value,
    view: this.tab.value || (this.mode.value === "unit" ? "" : this.mode.value),
    look: joinLook(this.finding.value, this.framing.value, this.#ownsDisplay ? this.display.value : {}),
  }));

  /** All that the browser keeps of it. To close a comparison takes its second side out of the link, but loses nothing. */
  readonly kept = computed<Linked>(() => ({
    ...this.rival.value,
    ...this.linked.value,
    source: this.source.kept.value,
  }));

  readonly explaining: Explaining;

  readonly #ask: Session;
  readonly #ownsDisplay: boolean;
  /** The pipeline that the keys of the steps that are off belong to. It lags behind the typing. */
  #offIn = "";

  /** The second side of a comparison is given the `display` of the first. */
  constructor(session: Session, linked: Linked, display?: Signal<Display>) {
    this.#ask = withProgress(session, this.progress);
    this.#ownsDisplay = !display;
    this.display = display ?? signal({});
    this.open(linked);
    this.explaining = new Explaining(this, session);
    this.#runOnChange();
    this.text.start();
    this.explaining.start();
  }

  /** An edit waits for more typing. An experiment that is opened runs before the page is drawn, even if its texts are the same. */
  #runOnChange() {
    let lastEra: number | undefined;
    effect(() => {
      const [input, isNew] = [this.input.value, this.era.value !== lastEra];
      lastEra = this.era.value;
      this.busy.value = true;
      let isOvertaken = false;
      const run = () => isOvertaken || this.isOpening.peek() || this.run();
      if (isNew) queueMicrotask(run);
      else setTimeout(run, typingPause(input));
      return () => {
        isOvertaken = true;
      };
    });
  }

  /** Puts another experiment in the place of this one. */
  open(linked: Linked) {
    batch(() => {
      this.openings.value = this.openings.peek() + 1;
      this.restore(linked);
    });
  }

  /** As `open`, but as an edit, which the editors can undo. */
  restore({ step = {}, view = "", look, unrepaired, source, engine: _, lesson: _lesson, ...parts }: Linked) {
    const { ir, passes, setup, rival } = splitParts(parts);
    const { finding, framing, display } = splitLook(look);
    batch(() => {
      const isSameSetup = JSON.stringify(setup) === JSON.stringify(this.setup.peek());
      const isSameTexts = ir === this.ir.peek() && passes === this.passes.peek();
      const isSameInput = isSameSetup && isSameTexts && this.repairing.peek() === !unrepaired;
      const isRunAlready = isSameInput && !this.busy.peek() && !this.stale.peek();
      if (!isRunAlready) this.#clear();
      this.ir.value = ir;
      this.source.open(source);
      this.passes.value = this.#offIn = passes;
      if (!isSameSetup) this.setup.value = setup;
      this.rival.value = rival;
      this.repairing.value = !unrepaired;
      this.#rewrite.value = undefined;
      this.finding.value = finding;
      this.framing.value = framing;
      if (this.#ownsDisplay) this.display.value = display;
      this.mode.value = view === "module" || view === "diff" ? view : "unit";
      this.tab.value = view === this.mode.peek() ? "" : view;
      this.selected.value = isRunAlready ? indexOf(this.result.peek()?.steps ?? [], step) : 0;
      this.#awaited.value = isRunAlready ? undefined : step;
    });
  }

  /** Forgets all that the engine said of the texts. */
  #clear() {
    this.era.value = this.era.peek() + 1;
    this.result.value = this.irFault.value = this.pipelineFault.value = undefined;
    this.repairs.value = {};
    this.hasPair.value = false;
    this.stopped.value = false;
    this.busy.value = true;
  }

  /** Runs the current texts. Editing them does this by itself. */
  async run() {
    const [input, era] = [this.input.value, this.era.value];
    const isPresent = () => input === this.input.value && era === this.era.value;
    batch(() => {
      this.busy.value = true;
      this.stopped.value = this.checking.value = false;
    });
    const outcome = await this.#request("run", input);
    if (outcome === null || !isPresent()) return;
    const checks = Boolean(input.checkEach && outcome?.result);
    batch(() => {
      this.busy.value = false;
      this.checking.value = checks;
    });
    if (!checks) return;
    const checked = await this.#request("check", input);
    if (checked !== null && isPresent()) this.checking.value = false;
  }

  /** Takes in what comes of a run. It gives null if that was cancelled, and nothing if the engine failed. */
  async #request(method: "run" | "check", input: Input): Promise<Outcome | null | undefined> {
    const era = this.era.value;
    try {
      const how = { checkEach: method === "check", offIn: this.#offIn, explain: this.#needsTexts() };
      const outcome = await this.#ask(method, { ...input, ...how });
      if (!outcome || era !== this.era.value) return null;
      batch(() => {
        // Even an overtaken result is taken, because it is the one that the engine now keeps.
        if (outcome.result) this.#accept(outcome.result, input);
        if (input === this.input.value) this.#awaited.value = undefined;
        this.irFault.value = outcome.irFault && { ...outcome.irFault, source: input.ir };
        this.pipelineFault.value = outcome.pipelineFault && { ...outcome.pipelineFault, source: input.passes };
        this.repairs.value = outcome.repairs ?? {};
        if (!outcome.irFault) this.hasPair.value = Boolean(outcome.hasPair);
        this.engineError.value = undefined;
        this.stopped.value = false; // It may have finished before it heard.
      });
      return outcome;
    } catch (error) {
      this.engineError.value = (error as Error).message;
      return undefined;
    }
  }

  /** Whether what is in sight takes more than the output, so that one run which records is quicker than two. */
  #needsTexts(): boolean {
    const isOfStep = this.#step.value.name !== undefined || this.mode.value === "diff";
    return isOfStep || Boolean(this.tab.value && this.input.value.lines);
  }

  /** Ends the wait for a result, which a failed engine will not give. */
  fail({ message }: Error) {
    batch(() => {
      this.engineError.value = message;
      this.busy.value = false;
    });
  }

  /** Gives up the current run. The last result stays. */
  stop() {
    this.#ask("run", null).catch(() => null); // A failed engine runs nothing either.
    batch(() => {
      this.busy.value = this.checking.value = false;
      this.stopped.value = true;
    });
  }

  /** Takes the IR box's text for a whole report: repairs it in place, and adopts the pipeline that it names. */
  async takeAsPasted() {
    await this.#repairInPlace();
    this.showProofIfPaired();
  }

  /** Once the IR has been read, opens the Proof view if there is a pair, and leaves it if there is none. */
  showProofIfPaired() {
    const [openings, tab] = [this.openings.peek(), this.tab.peek()];
    const isBusy = this.busy;
    const choose = () => {
      const isOvertaken = openings !== this.openings.peek() || tab !== this.tab.peek();
      if (isOvertaken || this.irFault.peek()) return;
      if (this.hasPair.peek()) this.tab.value = "proof";
      else if (this.showsProof.peek()) this.tab.value = "";
    };
    effect(function (this: { dispose(): void }) {
      if (isBusy.value) return;
      this.dispose();
      choose();
    });
  }

  async #repairInPlace() {
    this.repairing.value = true;
    const before = this.input.value;
    // A failed engine is already reported beside the result.
    const found = await this.#ask("paste", { ir: before.ir }).catch(() => null);
    if (!found || before.ir !== this.ir.value) return;
    const keepsPasses = !found.passes || before.passes !== this.passes.value;
    const after = { ir: found.ir, passes: keepsPasses ? this.passes.value : found.passes };
    const { otherIR = [], otherPasses = [], repairs } = found;
    const isSame = after.ir === before.ir && (keepsPasses || after.passes === before.passes);
    if (isSame && otherIR.length + otherPasses.length === 0) return;
    const modules = [{ label: "the first choice", text: found.ir }, ...otherIR];
    const pipelines = otherPasses.length > 0 ? [found.passes, ...otherPasses] : [];
    batch(() => {
      const pasted = { ir: before.ir, passes: this.passes.value, rules: this.setup.value.rules };
      this.#rewrite.value = { before: pasted, after: { ...after, rules: found.rules }, repairs, modules, pipelines };
      if (found.rules) this.configure({ rules: found.rules });
      this.ir.value = after.ir;
      this.#adoptPipeline(after.passes);
    });
  }

  /** Takes another module or pipeline of what was pasted. */
  takeInstead(choice: { ir: string } | { passes: string }) {
    const rewrite = this.rewrite.value;
    if (!rewrite) return;
    const after = { ...rewrite.after, ...choice };
    batch(() => {
      this.#rewrite.value = { ...rewrite, after };
      this.ir.value = after.ir;
      if ("passes" in choice) this.#adoptPipeline(choice.passes);
    });
  }

  /** Puts in a pipeline that is no edit of the one before, so all its steps are on. */
  #adoptPipeline(passes: string) {
    if (passes !== this.passes.value && this.setup.value.off) this.configure({ off: undefined });
    this.passes.value = passes;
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
      if (this.setup.value.rules === rewrite.after.rules) this.configure({ rules: rewrite.before.rules });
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

  /** Changes which part of the output is in sight. */
  frame(change: Framing) {
    this.framing.value = { ...this.framing.peek(), ...change };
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

  /** Makes a view of the last good result, which follows it and the question once it is started. */
  answer<M extends MethodOnRun>(method: M, { question, onLost, ...rest }: RecipeOnRun<M>): AnswerOnRun<M> {
    return new Answer({
      sources: [this],
      ...rest,
      question: () => {
        const [run, about] = [this.result.value?.run, question()];
        return run === undefined || !about ? undefined : ({ ...about, run } as Methods[M]["params"]);
      },
      ask: (params) => this.#ask(method, params),
      cancel: () => this.cancel(method),
      onLost: () => {
        this.runIfLost();
        onLost?.();
      },
    });
  }

  /** Ends what the engine is doing for a method. */
  cancel(method: Method) {
    this.#ask("cancel", { methods: [method] }).catch(() => null); // A failed engine does nothing either.
  }

  /** A restart of the engine loses the trace. Unless a newer run is under way, this makes it again. */
  runIfLost() {
    if (!this.wait.peek()) this.run();
  }

  #accept(result: Result, input: Input) {
    const off = result.switched?.keys.join(" ");
    if (input.off === this.setup.value.off && input.passes !== this.#offIn) {
      this.#offIn = input.passes;
      if (off !== input.off) this.configure({ off });
    }
    this.selected.value = indexOf(result.steps, this.#step.value);
    this.result.value = result;
  }
}

export type AnswerOnRun<M extends MethodOnRun> = Answer<Methods[M]["params"], Methods[M]["reply"]>;

interface RecipeOnRun<M extends MethodOnRun>
  extends Partial<Pick<Recipe<never, never>, "sources" | "isReady" | "onLost">> {
  question(): Omit<Methods[M]["params"], "run"> | undefined;
  doing(question: Methods[M]["params"]): string;
}

/** Sorts a link's texts and switches by their names, so that a new one needs no line here. */
function splitParts(parts: Setup & Rival & { ir: string; passes: string }) {
  // An editor would change the line ends anyway, and that must not pass for an edit.
  const entries = Object.entries(parts).map(([name, value]): [string, unknown] => {
    return [name, typeof value === "string" ? value.replace(/\r\n?/g, "\n") : value];
  });
  const isOfRival = ([name]: [string, unknown]) => name === "compare" || name.startsWith("with");
  const { ir, passes, ...setup } = Object.fromEntries(entries.filter((entry) => !isOfRival(entry))) as unknown as Input;
  const rival: Rival = { ...(parts.compare && { with: "" }), ...Object.fromEntries(entries.filter(isOfRival)) };
  return { ir, passes, setup, rival };
}

/** Milliseconds to wait for more typing: next to none, unless the IR is costly to send. */
export function typingPause({ ir }: { ir: string }): number {
  return Math.min(ir.length / 1000, 400);
}
