// A live embed: the state of one example, on the engine that all of a page's embeds share.

import { effect, signal, untracked } from "@preact/signals";
import { render } from "preact";
import { browserHost } from "../engine/browser";
import { Engine, type Session } from "../engine/engine";
import type { Linked, View } from "../engine/protocol";
import { Experiment } from "../experiment";
import { Card, type Options } from "./card";
import { sheet } from "./styles";

const engine = new Engine(browserHost);

/** Gives the experiment in a link, or throws the reason why there is none. */
export async function readLink(url: string): Promise<Linked> {
  const reply = await engine.openSession()("decodeLink", { url });
  if (!reply?.experiment) throw new Error(`${reply?.refusal}.`);
  return reply.experiment;
}

export class Embed {
  readonly #root: ShadowRoot;
  readonly #session = withoutModuleHeader(engine.openSession());
  readonly #fragment = signal<string | undefined>(undefined);
  #experiment: Experiment | undefined;
  #original: Linked | undefined;

  /** Takes over a shadow root. */
  constructor(root: ShadowRoot) {
    this.#root = root;
    root.replaceChildren();
    root.adoptedStyleSheets.push(sheet);
    // The page cannot see that a key went to an editor, and would take "/" or "n" for its own shortcut.
    for (const type of ["keydown", "keypress", "keyup"]) {
      root.addEventListener(
        type,
        (event) => (event.target as HTMLElement).isContentEditable && event.stopPropagation(),
      );
    }
  }

  /**
   * Shows an example, or the same one with other attributes, which keeps the reader's edits.
   * `site` is the playground to link to if no attribute names one, relative to this bundle.
   */
  show(example: Linked, attribute: (name: string) => string | null, site?: string) {
    const original = { ...example, view: attribute("view") ?? example.view };
    if (original.view === "output") original.view = undefined;
    this.#experiment ??= this.#begin(original);
    const experiment = this.#experiment;
    const reset = () => experiment.open(original);
    if (JSON.stringify(original) !== JSON.stringify(this.#original)) reset();
    this.#original = original;

    const options: Options = {
      readonly: attribute("readonly") !== null,
      theme: attribute("theme") ?? undefined,
      reveal: attribute("reveal") ?? undefined,
      playground: webAddress(attribute("playground") ?? (site && new URL(site, import.meta.url).href)),
    };
    render(<Card {...{ experiment, original, reset, options }} fragment={this.#fragment} />, this.#root);
  }

  #begin(original: Linked): Experiment {
    const experiment = new Experiment(this.#session, original);
    effect(() => {
      const linked = experiment.linked.value;
      if (!experiment.busy.value) untracked(() => this.#writeLink(linked));
    });
    return experiment;
  }

  async #writeLink(experiment: Linked) {
    // Without an engine there is still the plain form of a link, and the playground may fare better.
    const plain = { fragment: `#${new URLSearchParams({ ir: experiment.ir, passes: experiment.passes })}` };
    const reply = await this.#session("encodeLink", { experiment }).catch(() => plain);
    if (reply) this.#fragment.value = reply.fragment;
  }
}

/** Refuses such schemes as javascript:, which a sanitizer would not look for in an attribute of ours. */
function webAddress(address: string | undefined): string | undefined {
  if (!address || !URL.canParse(address, document.baseURI)) return undefined;
  const url = new URL(address, document.baseURI);
  url.hash = "";
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** Hides the lines that name the input file, as there is none, so that the two sides start level. */
function withoutModuleHeader(session: Session): Session {
  return async (method, params) => {
    const reply = await session(method, params);
    const view = method === "show" ? (reply as View | null) : null;
    if (view && !view.marks) {
      view.text = view.text.replace(/^; ModuleID = .*\n(source_filename = "<stdin>"\n)?\n*/, "").trimEnd();
    }
    return reply;
  };
}
