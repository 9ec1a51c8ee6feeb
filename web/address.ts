// Keeps an experiment and the address in step, as #ir=…&passes=….

import { effect, signal } from "@preact/signals";
import type { Input } from "./engine/protocol";
import type { Experiment } from "./experiment";

/** Chromium refuses an address of more than 2 MiB. */
const longestFragment = 2_000_000;
/** Milliseconds between rewrites. Safari allows a hundred in thirty seconds. */
const rewriteInterval = 320;

/** Gives the experiment in the address, if it holds one. */
export function readAddress(): Input | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("ir") && !fields.has("passes")) return undefined;
  return { ir: fields.get("ir") ?? "", passes: fields.get("passes") ?? "" };
}

function fragmentFor({ ir, passes }: Input): string {
  return `#${new URLSearchParams({ ir, passes }).toString().replaceAll("+", "%20")}`;
}

export class Address {
  /** Whether the experiment is too large for an address, which is then left empty. */
  readonly overflowed = signal(false);
  readonly #experiment: Experiment;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Edits rewrite the current history entry, so typing adds none. */
  constructor(experiment: Experiment) {
    this.#experiment = experiment;
    effect(() => {
      if (experiment.input.value) this.#timer ??= setTimeout(() => this.flush(), rewriteInterval);
    });
    // Leaving the page for the address bar or the reload button must find the last key there.
    addEventListener("blur", () => this.#timer && this.flush());
    addEventListener("hashchange", () => {
      const input = readAddress();
      if (input) experiment.open(input);
    });
  }

  /** Opens another experiment in a new history entry, so that Back returns to this one. */
  visit(input: Input) {
    this.flush();
    history.pushState(null, "", fragmentFor(input));
    this.#experiment.open(input);
  }

  /** Brings the address up to date now. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const fragment = fragmentFor(this.#experiment.input.value);
    this.overflowed.value = fragment.length > longestFragment;
    history.replaceState(null, "", this.overflowed.value ? "#" : fragment);
  }
}
