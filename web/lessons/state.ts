// Which lesson is open, and at which step. The address's query says both, as in "?lesson=ssa&step=2",
// and its fragment holds the experiment as it always does.

import { batch, computed, signal } from "@preact/signals";
import type { Address } from "../address";
import { typed } from "../draft";
import type { LessonStep } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { readText } from "../files";
import { outline, type Part } from "./outline";

type Library = typeof import("./library");

export interface Lesson {
  name: string;
  title: string;
  parts: Part[];
  steps: LessonStep[];
}

/** Stands in the address for the user's own file, which the tab keeps so that a reload has it. */
const ownName = "file";
const ownKey = `optplay lesson ${new URL(".", location.href).pathname}`;

export class Lessons {
  readonly isOpen = signal(false);
  readonly list = signal<{ name: string; title: string; summary: string }[] | undefined>(undefined);
  /** Without one, the list shows. */
  readonly lesson = signal<Lesson | undefined>(undefined);
  /** The index of the step that was loaded last. */
  readonly at = signal<number | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  /** Whether the panes hold that step's texts, unedited. */
  readonly #showsStep = computed(() => {
    const step = this.lesson.value?.steps[this.at.value ?? -1];
    return step !== undefined && typed(step.experiment) === typed(this.#experiment.linked.value);
  });

  readonly #experiment: Experiment;
  readonly #address: Address;
  #library: Library | undefined;
  #failedLoads = 0;
  #own: string | undefined;
  /** Counts what the user asked for, so that a slow answer cannot overtake a later one. */
  #turn = 0;

  constructor(experiment: Experiment, address: Address) {
    this.#experiment = experiment;
    this.#address = address;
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
        const text = await readText(file);
        const read = await this.#read(library, ownName, text);
        this.#keep(text);
        return read;
      } catch (error) {
        throw new Error(`${file.name} was not opened: ${(error as Error).message}`);
      }
    });
    if (lesson) this.load(0, lesson);
  }

  /** Puts a step in the panes. Steps share one history entry until one is edited, so a single Back leaves them. */
  load(index: number, lesson = this.lesson.value) {
    const step = lesson?.steps[index];
    if (!step) return;
    this.#address.visit(step.experiment, { replace: this.#showsStep.value });
    this.#show(true, lesson, index);
    this.#writeAddress();
  }

  /** An address that names a lesson and no experiment stands for the lesson's step. */
  async #arrive(isBare: boolean) {
    const query = new URLSearchParams(location.search);
    const name = query.get("lesson");
    const index = Number(query.get("step") ?? 0) - 1;
    const known = this.lesson.value?.name === name ? this.lesson.value : undefined;
    this.#turn++;
    this.#show(name !== null, known, undefined);
    if (name === null) return;
    const lesson = known ?? (await this.#attempt(async (library) => (name ? this.#named(library, name) : undefined)));
    if (!lesson) return;
    const at = lesson.steps[index] ? index : undefined;
    if (isBare) this.load(at ?? 0, lesson);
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
    // A browser remembers that a module failed to load, so another try needs another address.
    const script = new URL(`./lessons.js${this.#failedLoads ? `?${this.#failedLoads}` : ""}`, import.meta.url);
    const library: Library = await import(script.href).catch(() => {
      this.#failedLoads++;
      throw new Error("The lessons could not be loaded. Check the connection, and open them again");
    });
    this.#library = library;
    this.list.value = library.builtIn.map(({ name, text }) => {
      const { title = name, summary } = outline(library.parse(text));
      return { name, title, summary };
    });
    return library;
  }

  #named(library: Library, name: string): Promise<Lesson> {
    const text = name === ownName ? this.#kept() : library.builtIn.find((each) => each.name === name)?.text;
    if (text !== undefined) return this.#read(library, name, text);
    if (name === ownName) throw new Error("That lesson came from a file, which an address cannot hold. Open the file");
    throw new Error(`There is no lesson named “${name.slice(0, 40)}”`);
  }

  /** The engine goes first, as it refuses what is too large. */
  async #read(library: Library, name: string, text: string): Promise<Lesson> {
    const { steps = [], fault } = (await this.#experiment.ask("readLesson", { text })) ?? {};
    if (fault) throw new Error(`line ${fault.line}: ${fault.message}`);
    const { title = "Untitled lesson", parts } = outline(library.parse(text));
    return { name, title, parts, steps };
  }

  #keep(text: string) {
    this.#own = text;
    try {
      sessionStorage.setItem(ownKey, text);
    } catch {
      // Storage is full or forbidden, so a reload will ask for the file again.
    }
  }

  #kept(): string | undefined {
    try {
      return this.#own ?? sessionStorage.getItem(ownKey) ?? undefined;
    } catch {
      return undefined;
    }
  }
}
