// A view belongs to one request. An Answer asks whenever its question changes, keeps the last reply so that the
// screen does not blink, and knows whether that reply is the one to the present question.

import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";

/** Why what is on the screen is not current. */
export interface Wait {
  message: string;
  /** Whether work is under way, so that this will end by itself. */
  isBusy?: boolean;
  /** Whether the texts have a fault, so that only an edit ends it. */
  isFault?: boolean;
  /** Stops the work if it is under way, and otherwise starts it again. */
  toggle?(): void;
  /** Whether it is the run itself that is awaited, and not some view of it. */
  isOfRun?: boolean;
}

/** What a view is made from: an experiment's run, or another answer. */
export interface Source {
  /** Undefined while it is current. */
  readonly wait: ReadonlySignal<Wait | undefined>;
  /** Changes when another experiment is opened. Nothing from before that may be shown. */
  readonly era: ReadonlySignal<number>;
}

export interface Recipe<Question, Reply> {
  sources: Source[];
  /** It may read signals. Two questions are the same if their fields are. Undefined asks nothing, and shows nothing. */
  question(): Question | undefined;
  /** Holds a costly question back while it is about to change again. It may read signals. */
  isReady?(): boolean;
  /** Gives null if no reply will come. */
  ask(question: Question): Promise<Reply | null>;
  /** Such as "Drawing the graph". */
  doing(question: Question): string;
  cancel?(): void;
  /** Hears that the present question got no reply, although nobody stopped it. */
  onLost?(): void;
}

interface Exchange<Question, Reply> {
  question: Question;
  reply: Reply;
}

export class Answer<Question extends object, Reply> implements Source {
  readonly era: ReadonlySignal<number>;
  readonly #recipe: Recipe<Question, Reply>;

  #lastQuestion: Question | undefined;
  readonly #question = computed(() => {
    const question = this.#recipe.question();
    if (!haveSameFields(question, this.#lastQuestion)) this.#lastQuestion = question;
    return this.#lastQuestion;
  });
  readonly #latest = signal<(Exchange<Question, Reply> & { era: number }) | undefined>(undefined);
  /** How the last request ended, if it has. */
  readonly #ending = signal<{ question: Question; isStopped?: boolean; failure?: string } | undefined>(undefined);
  readonly #presentEnding = computed(() => {
    const ending = this.#ending.value;
    return ending?.question === this.#question.value ? ending : undefined;
  });
  /** Counts requests, so that an overtaken one can tell. */
  #turn = 0;
  #isUnderWay = false;

  /** The last reply, with its question. It is current only while there is no `wait`. */
  readonly shown = computed<Exchange<Question, Reply> | undefined>(() => {
    const latest = this.#latest.value;
    return this.#question.value && latest?.era === this.era.value ? latest : undefined;
  });
  /** Why the present question could not be answered. */
  readonly failure = computed(() => this.#presentEnding.value?.failure);
  /** What this answer itself waits for, whatever its sources do. */
  readonly ownWait = computed<Wait | undefined>(() => {
    const [question, ending] = [this.#question.value, this.#presentEnding.value];
    if (!question) return undefined;
    if (!ending) return { message: `${this.#recipe.doing(question)}…`, isBusy: true, toggle: () => this.stop() };
    if (ending.failure) return { message: "This view could not be made.", toggle: () => this.ask() };
    return ending.isStopped ? { message: "Stopped before this view was made.", toggle: () => this.ask() } : undefined;
  });
  readonly wait = computed(() => this.#recipe.sources.find(({ wait }) => wait.value)?.wait.value ?? this.ownWait.value);

  constructor(recipe: Recipe<Question, Reply>) {
    this.#recipe = recipe;
    this.era = recipe.sources[0]?.era ?? signal(0);
  }

  /** Keeps the answer up to date, until the function that it gives is called. */
  start(): () => void {
    const stopAsking = effect(() => {
      const isWanted = this.#question.value !== undefined && (this.#recipe.isReady?.() ?? true);
      untracked(() => {
        if (!isWanted) this.#abandon();
        else if (this.ownWait.value) this.ask();
      });
    });
    return () => {
      stopAsking();
      this.#abandon();
    };
  }

  /** Asks the present question, even if it has been asked before. */
  async ask() {
    const [question, era, turn] = [this.#question.peek(), this.era.peek(), ++this.#turn];
    if (!question) return;
    this.#ending.value = undefined;
    this.#isUnderWay = true;
    const reply = await this.#recipe.ask(question).catch((error: Error) => error);
    if (turn !== this.#turn) return;
    this.#isUnderWay = false;
    batch(() => {
      if (reply instanceof Error) this.#ending.value = { question, failure: reply.message };
      else if (reply === null) this.#ending.value = { question, isStopped: true };
      else [this.#ending.value, this.#latest.value] = [{ question }, { question, reply, era }];
    });
    if (reply === null) this.#recipe.onLost?.();
  }

  stop() {
    const question = this.#question.peek();
    if (question && this.#isUnderWay) this.#ending.value = { question, isStopped: true };
    this.#abandon();
  }

  #abandon() {
    this.#turn++;
    if (this.#isUnderWay) this.#recipe.cancel?.();
    this.#isUnderWay = false;
  }
}

function haveSameFields(a: object | undefined, b: object | undefined): boolean {
  if (!a || !b) return a === b;
  const others = new Map(Object.entries(b));
  return (
    Object.keys(a).length === others.size && Object.entries(a).every(([name, value]) => value === others.get(name))
  );
}
