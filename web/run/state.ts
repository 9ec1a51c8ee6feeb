// The Run tab's state for one experiment. The call is the text after "run/" in the experiment's tab.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Trial } from "../engine/call";
import type { Experiment } from "../experiment";
import { countsOf } from "../graph/counts";
import { formatView, parseView } from "../graph/view";

const byExperiment = new WeakMap<Experiment, RunState>();

export class RunState {
  /** It outlives the tab, so that the counts on the graph follow the selected step. */
  static of(experiment: Experiment): RunState {
    const state = byExperiment.get(experiment) ?? new RunState(experiment);
    byExperiment.set(experiment, state);
    return state;
  }

  /** The call as it was typed, or undefined until one is. */
  readonly typed = computed(() => /^run\/(.*)/s.exec(this.#experiment.tab.value)?.[1]);
  /** The latest answer, which may be a fault. */
  readonly answer = signal<Trial | undefined>(undefined);
  /** The latest call that could be made. */
  readonly trial = signal<Trial | undefined>(undefined);
  readonly status = signal<"running" | "cancelled" | "idle">("idle");
  readonly failure = signal<string | undefined>(undefined);
  /** The IR before and after a profile was written into it. */
  readonly #profiled = signal<{ before: string; after: string } | undefined>(undefined);
  readonly isProfiled = computed(() => this.#profiled.value?.after === this.#experiment.ir.value);

  readonly #experiment: Experiment;
  /** The call that something on the screen needs. */
  readonly #wanted = computed(() => {
    const tab = this.#experiment.tab.value;
    if (/^run(\/|$)/.test(tab)) return this.typed.value ?? "";
    return (tab.startsWith("graph/") && parseView(tab).call) || undefined;
  });
  /** Counts requests, so that an overtaken one can tell. */
  #turn = 0;

  private constructor(experiment: Experiment) {
    this.#experiment = experiment;
    effect(() => {
      const isWanted = this.#wanted.value !== undefined;
      const subject = experiment.result.value?.steps[experiment.selected.value];
      untracked(() => (isWanted && subject ? this.run() : this.cancel()));
    });
  }

  type(call: string) {
    this.#experiment.tab.value = `run/${call}`;
  }

  /** Forgets the typed call, so that the engine makes one up. */
  makeUp() {
    this.#experiment.tab.value = "run";
  }

  run() {
    const [run, step] = [this.#experiment.result.value?.run ?? 0, this.#experiment.selected.value];
    const call = this.#wanted.value ?? "";
    this.#await(this.#experiment.askAboutResult("call", { step, call }), (trial) => {
      this.answer.value = trial;
      if (!trial.fault) this.trial.value = trial;
      countsOf(this.#experiment).value = trial.counts && { run, step, call: trial.call, ...trial.counts };
    });
  }

  cancel() {
    if (this.status.value !== "running") return;
    this.#turn++;
    this.status.value = "cancelled";
    // A failed engine is already reported beside the result.
    this.#experiment.ask("cancel", { methods: ["call", "profile"] }).catch(() => null);
  }

  showCounts({ call, function: name = "" }: Trial) {
    this.#experiment.tab.value = formatView({ ...parseView("frequency/after"), function: name, call });
  }

  writeProfile({ call }: Trial) {
    const { ir } = this.#experiment;
    const before = ir.value;
    this.#await(this.#experiment.askAboutResult("profile", { call }), (profiled) => {
      this.failure.value = profiled.fault;
      if (!profiled.ir || ir.value !== before || profiled.ir === before) return;
      this.#profiled.value = { before, after: profiled.ir };
      ir.value = profiled.ir;
    });
  }

  undoProfile() {
    if (this.#profiled.value) this.#experiment.ir.value = this.#profiled.value.before;
    this.#profiled.value = undefined;
  }

  async #await<T>(request: Promise<T | null>, take: (reply: T) => void) {
    const turn = ++this.#turn;
    this.status.value = "running";
    const reply = await request.catch((error: Error) => error);
    if (turn !== this.#turn) return;
    batch(() => {
      this.status.value = "idle";
      this.failure.value = reply instanceof Error ? reply.message : undefined;
      if (reply && !(reply instanceof Error)) take(reply);
    });
  }
}
