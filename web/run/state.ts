// The Run tab's state for one experiment. The call is the text after "run/" in the experiment's tab.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Trial } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { countsOf } from "../graph/counts";
import { formatView, parseView } from "../graph/view";

const byExperiment = new WeakMap<Experiment, RunState>();

export class RunState {
  /** It outlives the tab, so that the counts on the graph follow the selected step. */
  static of(experiment: Experiment): RunState {
    const state = byExperiment.get(experiment) ?? untracked(() => new RunState(experiment));
    byExperiment.set(experiment, state);
    return state;
  }

  /** The call as it was typed, or undefined until one is. */
  readonly typed = computed(() => /^run\/(.*)/s.exec(this.#experiment.tab.value)?.[1]);
  readonly call: AnswerOnRun<"call">;
  /** The latest answer, which may be a fault. */
  readonly answer = computed(() => this.call.shown.value?.reply);
  readonly #lastMade = signal<{ run: number; step: number; trial: Trial } | undefined>(undefined);
  /** The latest call that could be made. It stays while another is typed, but only for its own step of its own run. */
  readonly trial = computed(() => {
    const [asked, made] = [this.call.shown.value?.question, this.#lastMade.value];
    return made && made.run === asked?.run && made.step === asked.step ? made.trial : undefined;
  });
  readonly #isProfiling = signal(false);
  readonly #profileFailure = signal<string | undefined>(undefined);
  readonly failure = computed(() => this.call.failure.value ?? this.#profileFailure.value);
  readonly status = computed(() => {
    const wait = this.call.ownWait.value;
    if (wait?.isBusy || this.#isProfiling.value) return "running";
    return wait && !this.call.failure.value ? "cancelled" : "idle";
  });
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

  private constructor(experiment: Experiment) {
    this.#experiment = experiment;
    this.call = experiment.answer("call", {
      question: () => {
        const call = this.#wanted.value;
        return call === undefined ? undefined : { step: experiment.selected.value, call };
      },
      doing: () => "Running the call",
    });
    this.call.start();
    effect(() => {
      const shown = this.call.shown.value;
      if (!shown) return;
      const [{ run, step }, trial] = [shown.question, shown.reply];
      this.#profileFailure.value = undefined;
      if (!trial.fault) this.#lastMade.value = { run, step, trial };
      countsOf(experiment).value = { run, step, call: trial.call, before: trial.countsBefore, after: trial.counts };
    });
  }

  type(call: string) {
    this.#experiment.tab.value = `run/${call}`;
  }

  /** Forgets the typed call, so that the engine makes one up. */
  makeUp() {
    this.#experiment.tab.value = "run";
  }

  cancel() {
    this.call.stop();
    if (this.#isProfiling.value) this.#experiment.cancel("profile");
  }

  showCounts({ call, function: name = "" }: Trial) {
    this.#experiment.tab.value = formatView({ ...parseView("frequency/after"), function: name, call });
  }

  async writeProfile({ call }: Trial) {
    const { ir } = this.#experiment;
    const before = ir.value;
    this.#isProfiling.value = true;
    const profiled = await this.#experiment
      .askAboutResult("profile", { call })
      .catch((error: Error) => ({ ir: undefined, fault: error.message }));
    batch(() => {
      this.#isProfiling.value = false;
      if (ir.value !== before) return;
      this.#profileFailure.value = profiled?.fault;
      if (!profiled?.ir || profiled.ir === before) return;
      this.#profiled.value = { before, after: profiled.ir };
      ir.value = profiled.ir;
    });
  }

  undoProfile() {
    if (this.#profiled.value) this.#experiment.ir.value = this.#profiled.value.before;
    this.#profiled.value = undefined;
  }
}
