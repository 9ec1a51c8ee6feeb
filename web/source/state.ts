// The C or C++ of an experiment, and how its IR stands to that. It needs no compiler: compiling.ts brings one.
//
// All follows from what the compiler last gave. The IR is *stale* while the program differs from the one that was
// compiled, and *detached* while the IR differs from what came out. So to undo either edit, in any way, mends it.

import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Program } from "../compiler/options";
import type { Source } from "../engine/protocol";
import type { FaultIn } from "../experiment";

export type Language = Source["language"];

export const languageNames: Record<Language, string> = { c: "C", "c++": "C++" };

/** What the browser keeps is more than a link holds. */
interface KeptSource extends Source {
  /** Whether LLVM IR is the chosen language. */
  hidden?: boolean;
  /** The IR before it was detached. `lines` and `stale` are then about this. */
  compiledIR?: string;
}

/** An error or a warning of the compiler's. One that has no place in the text has line 0. */
export type SourceFault = FaultIn & { severity: "error" | "warning" };

interface Compiled {
  /** It is unknown if the experiment was opened stale. */
  program?: Program;
  ir: string;
  lines?: string;
  warnings?: SourceFault[];
}

export class SourceState {
  /** Whether the input is source. When it is not, the text only waits to be chosen again. */
  readonly isShown = signal(false);
  readonly text = signal("");
  readonly language = signal<Language>("c");
  readonly target = signal("");
  readonly flags = signal("");
  readonly level = signal("");
  readonly program = computed<Program>(() => ({
    text: this.text.value,
    language: this.language.value,
    target: this.target.value || undefined,
    flags: this.flags.value || undefined,
    level: this.level.value || undefined,
  }));

  readonly #compiled = signal<Compiled | undefined>(undefined);
  readonly isStale = computed(() => !isSameProgram(this.program.value, this.#compiled.value?.program));
  readonly isDetached = computed(() => this.#ir.value !== this.#compiled.value?.ir);
  /** The IR as it was before any edit, if that is known. */
  readonly compiledIR = computed(() => this.#compiled.value?.ir);
  /** Whether the IR is just what the source in sight gives. */
  readonly isCurrent = computed(() => this.isShown.value && !this.isStale.value && !this.isDetached.value);
  /** The table that links the lines of the two. There is none while it could be wrong. */
  readonly lines = computed(() => (this.isCurrent.value ? this.#compiled.value?.lines : undefined));

  /** Why the last program gave no IR. It stays until the next has been compiled, so that it does not blink. */
  readonly #refusal = signal<SourceFault[] | undefined>(undefined);
  readonly faults = computed(() => (this.isStale.value && this.#refusal.value) || this.#compiled.value?.warnings);

  /** What a link holds. */
  readonly linked = computed<Source | undefined>(() => {
    if (!this.isShown.value) return undefined;
    const [stale, detached] = [this.isStale.value || undefined, this.isDetached.value || undefined];
    return { ...this.program.value, lines: this.lines.value, stale, detached };
  });
  readonly kept = computed(() => this.keptWith(this.#ir.value));

  readonly #ir: Signal<string>;

  constructor(ir: Signal<string>) {
    this.#ir = ir;
  }

  /** What the browser would keep if this were the experiment's IR. */
  keptWith(ir: string): KeptSource | undefined {
    const hidden = !this.isShown.value || undefined;
    if (hidden && !this.text.value) return undefined;
    const [compiled, stale] = [this.#compiled.value, this.isStale.value || undefined];
    const detachment = ir !== compiled?.ir && { detached: true, compiledIR: compiled?.ir };
    return { ...this.program.value, lines: stale ? undefined : compiled?.lines, stale, hidden, ...detachment };
  }

  /** Takes up the source of an experiment whose IR has just been set. */
  open(source: KeptSource | undefined) {
    batch(() => {
      this.isShown.value = Boolean(source && !source.hidden);
      this.text.value = source?.text.replace(/\r\n?/g, "\n") ?? "";
      this.language.value = source?.language === "c++" ? "c++" : "c";
      this.target.value = source?.target ?? "";
      this.flags.value = source?.flags ?? "";
      this.level.value = source?.level ?? "";
      this.#refusal.value = undefined;
      const ir = source?.detached ? source.compiledIR : this.#ir.peek();
      const program = source?.stale || !ir ? undefined : this.program.peek();
      this.#compiled.value = source && ir !== undefined ? { program, ir, lines: source.lines } : undefined;
    });
  }

  /** Takes what the compiler made of a program. */
  accept(compiled: Required<Pick<Compiled, "program">> & Compiled) {
    batch(() => {
      this.#compiled.value = compiled;
      this.#refusal.value = undefined;
      this.#ir.value = compiled.ir;
    });
  }

  /** Takes the table of lines for that, which comes later. */
  addLines(lines: string) {
    const compiled = this.#compiled.peek();
    this.#compiled.value = compiled && { ...compiled, lines };
  }

  /** Takes the reasons why the compiler made nothing. The IR stays. */
  refuse(faults: SourceFault[]) {
    this.#refusal.value = faults;
  }

  /** Gives up the edits to the IR: at once if the IR before them is known, or else when the source is next compiled. */
  reattach() {
    const compiled = this.#compiled.peek();
    if (compiled) this.#ir.value = compiled.ir;
    else this.#compiled.value = { ir: this.#ir.peek() };
  }
}

const programParts = ["text", "language", "target", "flags", "level"] as const satisfies (keyof Program)[];

/** What was typed and chosen, without what the compiler made of it. */
export function typedOf(program: Program | undefined): string[] {
  return programParts.map((name) => program?.[name] ?? "");
}

export function isSameProgram(first: Program | undefined, second: Program | undefined): boolean {
  const others = typedOf(second);
  return typedOf(first).every((part, index) => part === others[index]);
}

/** A guess at the names of the functions that a source defines, for where there is no IR to ask. */
export function functionsInSource(text: string): string[] {
  const heads = text.matchAll(/\b(?!(?:if|for|while|switch|catch)\b)(\w+) ?\([^(){};]*\)\s*\{/g);
  return [...heads].map(([, name = ""]) => name);
}
