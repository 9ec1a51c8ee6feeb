// Which lesson is open, and at which step. The address's query says both, as in "?lesson=ssa&step=2",
// and its fragment holds the experiment as it always does, with the whole lesson if that is not built in.

import { batch, computed, signal } from "@preact/signals";
import type { Address } from "../address";
import { typed } from "../draft";
import type { Playback } from "../engine/playback";
import type { LessonStep } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { readText } from "../files";
import { importScript } from "../scripts";
import { until } from "../until";
import { outline, type Part } from "./outline";

type Library = typeof import("./library");

export interface Lesson {
  name: string;
  text: string;
  title: string;
  parts: Part[];
  steps: LessonStep[];
}

/** Stands in the query for a lesson that the fragment holds. */
const ownName = "file";

export class Lessons {
  readonly isOpen = signal(false);
  readonly list = signal<{ name: string; title: string; summary: string }[] | undefined>(undefined);
  /** Without one, the list shows. */
  readonly lesson = signal<Lesson | undefined>(undefined);
  /** The index of the step that was loaded last. */
  readonly at = signal<number | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly #step = computed(() => this.lesson.value?.steps[this.at.value ?? -1]);
  /** That step, while the panes hold its texts, unedited. */
  readonly shownStep = computed(() => {
    const step = this.#step.value;
    return step && typed(step.experiment) === typed(this.#experiment.linked.value) ? step : undefined;
  });
  /** Why the run does not have what the loaded step selects. */
  readonly selectFault = computed(() => {
    const complaint = this.#selection.wait.value ? undefined : this.#selection.shown.value?.reply;
    return complaint && `Line ${this.#step.value?.line} of the lesson: ${complaint}`;
  });

  readonly #selection: AnswerOnRun<"checkSelect">;
  readonly #experiment: Experiment;
  readonly #address: Address;
  readonly #playback: Playback;
  #library: Library | undefined;
  /** Counts what the user asked for, so that a slow answer cannot overtake a later one. */
  #turn = 0;

  constructor(experiment: Experiment, address: Address, playback: Playback) {
    this.#playback = playback;
    this.#experiment = experiment;
    this.#address = address;
    this.#selection = experiment.answer("checkSelect", {
      question: () => {
        const step = this.shownStep.value?.experiment.step;
        return step && { step };
      },
      doing: () => "Finding the selected step",
    });
    this.#selection.start();
    this.#arrive(!location.hash && !history.state);
    addEventListener("popstate", () => this.#arrive(false));
  }

  showList() {
    this.#show(true, undefined, undefined);
    this.#writeAddress();
    this.#attempt(async () => undefined);
  }

  close() {
    this.#turn++;
    this.#show(false, undefined, undefined);
    this.#writeAddress();
  }

  async open(name: string) {
    const lesson = await this.#attempt((library) => this.#named(library, name));
    if (lesson) this.load(0, lesson);
  }

  async openFile(file: File) {
    const lesson = await this.#attempt(async (library) => {
      try {
        return await this.#read(library, ownName, await readText(file));
      } catch (error) {
        throw new Error(`${file.name} was not opened: ${(error as Error).message}`);
      }
    });
    if (lesson) this.load(0, lesson);
  }

  /** Puts a step in the panes. Steps share one history entry until one is edited, so a single Back leaves them. */
  load(index: number, lesson = this.lesson.value, replace = Boolean(this.shownStep.value)) {
    const step = lesson?.steps[index];
    if (!step) return;
    this.#address.visit(step.experiment, { replace });
    this.#show(true, lesson, index);
    this.#writeAddress();
  }

  /** An address that has a lesson and no experiment stands for the lesson's step. */
  async #arrive(isBare: boolean) {
    const query = new URLSearchParams(location.search);
    const named = query.get("lesson");
    const index = Number(query.get("step") ?? 0) - 1;
    const last = this.lesson.value;
    const turn = ++this.#turn;
    this.#show(named !== null, last?.name === named ? last : undefined, undefined);
    // Only the engine can tell whether the fragment holds one.
    if (named === null || named === ownName) await until(() => !this.#address.opening.value);
    if (turn !== this.#turn) return;

    const own = this.#address.lesson.value;
    const name = named ?? (own ? ownName : null);
    if (name === null) return;
    const known = last?.name === name && (name !== ownName || last.text === own) ? last : undefined;
    this.#show(true, known, undefined);
    const lesson = known ?? (await this.#attempt(async (library) => (name ? this.#named(library, name) : undefined)));
    if (!lesson) return;
    const at = lesson.steps[index] ? index : undefined;
    const { ir, passes, source } = this.#experiment.linked.value;
    const isLessonAlone = name === ownName && !(ir || passes || source);
    if (isBare || isLessonAlone) this.load(at ?? 0, lesson, isLessonAlone);
    else this.#show(true, lesson, at);
  }

  #show(isOpen: boolean, lesson: Lesson | undefined, at: number | undefined) {
    batch(() => {
      this.isOpen.value = isOpen;
      this.lesson.value = lesson;
      this.at.value = at;
      this.failure.value = undefined;
    });
  }

  #writeAddress() {
    const [lesson, at] = [this.lesson.value, this.at.value];
    const list = this.isOpen.value ? "lesson" : "";
    this.#address.lesson.value = lesson?.name === ownName ? lesson.text : undefined;
    this.#address.setQuery(lesson ? `lesson=${lesson.name}&step=${(at ?? 0) + 1}` : list);
  }

  /** Does some work that needs the library. It gives nothing if that failed or was overtaken. */
  async #attempt(work: (library: Library) => Promise<Lesson | undefined>): Promise<Lesson | undefined> {
    const turn = ++this.#turn;
    try {
      const lesson = await work(this.#library ?? (await this.#loadLibrary()));
      return turn === this.#turn ? lesson : undefined;
    } catch (error) {
      if (turn === this.#turn) this.failure.value = (error as Error).message.replace(/(?<![.?])$/, ".");
      return undefined;
    }
  }

  async #loadLibrary(): Promise<Library> {
    const library = await importScript<Library>("lessons.js").catch(() => {
      throw new Error("The lessons could not be loaded. Check the connection, and open them again");
    });
    this.#library = library;
    this.list.value = library.builtIn.map(({ name, text }) => {
      const { title = name, summary } = outline(library.parse(text));
      return { name, title, summary };
    });
    return library;
  }

  async #named(library: Library, name: string): Promise<Lesson> {
    const [own, builtIn] = [this.#address.lesson.value, library.builtIn.find((each) => each.name === name)];
    if (builtIn) {
      await this.#playback.add(new URL(`./lesson-${name}.json`, import.meta.url));
      return this.#read(library, name, builtIn.text);
    }
    if (name === ownName && own) {
      return this.#read(library, name, own).catch((error: Error) => {
        throw new Error(`The lesson in this link was not opened: ${error.message}`);
      });
    }
    if (name === ownName)
      throw new Error("This address does not hold its lesson. Open the file, or ask for a new link");
    throw new Error(`There is no lesson named “${name.slice(0, 40)}”`);
  }

  /** The engine goes first, as it refuses what is too large. */
  async #read(library: Library, name: string, text: string): Promise<Lesson> {
    const { steps = [], fault } = (await this.#experiment.ask("readLesson", { text })) ?? {};
    if (fault) throw new Error(`line ${fault.line}: ${fault.message}`);
    const { title = "Untitled lesson", parts } = outline(library.parse(text));
    return { name, text, title, parts, steps };
  }
}
