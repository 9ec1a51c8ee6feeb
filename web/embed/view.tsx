// A live embed: the state of one example, on the engine that all of a page's embeds share.

import { batch, computed, type ReadonlySignal } from "@preact/signals";
import { render } from "preact";
import { Answer } from "../answer";
import { browserHost } from "../engine/browser";
import { Engine, type Session } from "../engine/engine";
import type { Linked, StepName, View } from "../engine/protocol";
import { Experiment } from "../experiment";
import { Card, type Options } from "./card";
import { Recorded, unseal } from "./record";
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
  readonly #recorded = new Recorded(withoutModuleHeader(engine.openSession()));
  #live: { experiment: Experiment; fragment: ReadonlySignal<string | undefined> } | undefined;
  /** The example that was last opened, in JSON. */
  #opened = "";

  /** Takes over a shadow root. */
  constructor(root: ShadowRoot) {
    this.#root = root;
    root.replaceChildren();
    root.adoptedStyleSheets.push(sheet);
    // The page cannot see that a key went to an editor or a graph, and would take "n" or an arrow for its own shortcut.
    for (const type of ["keydown", "keypress", "keyup"]) {
      root.addEventListener(type, (event) => {
        const isTaken = event.defaultPrevented || (event.target as Element).matches("[contenteditable], input, select");
        if (isTaken) event.stopPropagation();
      });
    }
  }

  /**
   * Shows an example, or the same one with other attributes, which keeps the reader's edits.
   * `site` is the playground to link to if no attribute names one, relative to this bundle.
   * `recordText` is the block that the markup has after the IR.
   */
  show(example: Linked, attribute: (name: string) => string | null, site?: string, recordText = "") {
    const step = attribute("step");
    const original = {
      ...example,
      step: step ? parseStep(step) : example.step,
      view: attribute("view") ?? example.view,
    };
    if (original.view === "output") original.view = undefined;
    const [recorded, record] = [this.#recorded, unseal(recordText, example, attribute)];
    const isFirst = !this.#live;
    this.#live ??= this.#begin(original);
    const { experiment, fragment } = this.#live;
    const reset = () => experiment.restore(original);
    batch(() => {
      if (JSON.stringify(original) !== this.#opened) experiment.open(original);
      recorded.open(experiment, record);
    });
    this.#opened = JSON.stringify(original);
    if (isFirst) recorded.follow(experiment);

    const options: Options = {
      readonly: attribute("readonly") !== null,
      theme: attribute("theme") ?? undefined,
      reveal: attribute("reveal") ?? undefined,
      playground: webAddress(attribute("playground") ?? (site && new URL(site, import.meta.url).href)),
    };
    render(<Card {...{ experiment, recorded, original, reset, fragment, options }} />, this.#root);
  }

  /** Frees the editors and a graph's worker, as a site that changes pages in place would pile them up. */
  hide() {
    render(null, this.#root);
  }

  #begin(original: Linked) {
    const experiment = new Experiment(this.#recorded.session, original);
    const encoding = new Answer({
      sources: [],
      question: () => ({ experiment: experiment.linked.value }),
      ask: (params) => this.#recorded.session("encodeLink", params),
      doing: () => "Writing the link",
    });
    encoding.start();
    const fragment = computed(() =>
      encoding.wait.value ? plainFragment(experiment.linked.value) : encoding.shown.value?.reply.fragment,
    );
    return { experiment, fragment };
  }
}

/** While the engine is busy or broken there is still the plain form of a link, if that gives the same result. */
function plainFragment({ ir, passes, rules, off, unrepaired }: Linked): string | undefined {
  return rules || off || unrepaired ? undefined : `#${new URLSearchParams({ ir, passes })}`;
}

/** Reads "gvn on @f #2", as a lesson selects a step. */
function parseStep(text: string): StepName {
  const [, name, unit, count = "1"] = /^(.*?)(?: on (.*?))?(?: #(\d+))?$/s.exec(text) ?? [];
  return { name, unit, nth: Number(count) - 1 };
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
  let hiddenLines = 0;
  return async (method, params) => {
    const reply = await session(method, params);
    // These are asked for after their view, and have to match it line for line.
    if (method === "viewLines") (reply as number[] | null)?.splice(0, hiddenLines);
    const view = method === "show" ? (reply as View | null) : null;
    if (view) {
      const [header = ""] = /^; ModuleID = .*\n(source_filename = "<stdin>"\n)?\n*/.exec(view.text) ?? [];
      hiddenLines = header.split("\n").length - 1;
      if (!view.marks) view.text = view.text.slice(header.length).trimEnd();
    }
    return reply;
  };
}
