// The Graph tab's state for one experiment. It asks the engine for a picture, marks it, and has it laid out.

import { batch, computed, effect, signal } from "@preact/signals";
import type { GraphNode, GraphQuery, Id, Picture } from "../engine/graph";
import type { Experiment } from "../experiment";
import { Camera } from "./camera";
import { countsOf } from "./counts";
import { type Figure, figureOf } from "./figure";
import type { Layout } from "./geometry";
import { Layouter } from "./layouter";
import { marksFor } from "./overlays";
import { formatView, type GraphView, parseView } from "./view";

/** A picture, with the query that it answers. */
interface Answer {
  picture: Picture;
  query: GraphQuery;
  /** The text that it came from. Identities mean nothing in another. */
  ir: string;
}

/** All that is on the screen, which changes at once. A picture without nodes has no layout. */
export interface Scene extends Answer {
  figure: Figure;
  layout?: Layout;
  chosen?: GraphNode;
  caption?: string;
}

const byExperiment = new WeakMap<Experiment, GraphState>();

export class GraphState {
  /** It outlives the tab, so that a look at the diff loses neither the layout nor the camera. */
  static of(experiment: Experiment): GraphState {
    const state = byExperiment.get(experiment) ?? new GraphState(experiment);
    byExperiment.set(experiment, state);
    return state;
  }

  readonly view = computed(() => parseView(this.#experiment.tab.value));
  readonly scene = signal<Scene | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly busy = signal(false);
  readonly isWide = signal(false);
  /** A block of the loop that the graph is limited to. */
  readonly loop = signal<Id | undefined>(undefined);
  readonly camera = new Camera();

  readonly #experiment: Experiment;
  readonly #layouter = new Layouter();
  readonly #answer = signal<Answer | undefined>(undefined);
  /** The identity behind the view's block, which is followed when a step renumbers or renames it. */
  #chosen: GraphNode | undefined;

  private constructor(experiment: Experiment) {
    this.#experiment = experiment;
  }

  change(change: Partial<GraphView>) {
    this.#experiment.tab.value = formatView({ ...this.view.peek(), ...change });
  }

  choose(node: GraphNode) {
    if (!node.facts) return;
    this.#chosen = node;
    this.change({ overlay: "dominators", block: node.name });
  }

  /** Keeps the scene up to date, until the function that it gives is called. */
  start(): () => void {
    // As text, so that a change of overlay, which leaves it equal, asks nothing.
    const wanted = computed(() => {
      const { kind, when, namesOnly, function: name } = this.view.value;
      const [run, step] = [this.#experiment.result.value?.run, this.#experiment.selected.value];
      if (run === undefined) return "";
      return JSON.stringify({ run, step, kind, when, namesOnly, function: name, loop: this.loop.value });
    });
    const stops = [
      latest(async (isLatest) => {
        if (wanted.value) await this.#ask(JSON.parse(wanted.value), isLatest);
      }),
      latest(async (isLatest) => {
        if (this.#answer.value) await this.#draw(this.#answer.value, isLatest);
      }),
      () => this.#layouter.stop(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  async #ask(query: GraphQuery, isLatest: () => boolean) {
    const ir = this.#experiment.ir.peek();
    this.busy.value = true;
    try {
      const picture = await this.#experiment.askAboutResult("graph", query);
      if (!isLatest()) return;
      if (picture) this.#answer.value = { picture, query, ir };
      else this.busy.value = false;
    } catch (error) {
      if (isLatest()) this.#fail(error);
    }
  }

  async #draw(answer: Answer, isLatest: () => boolean) {
    const { picture, query } = answer;
    const view = this.view.value;
    const overlay = overlaysOf(query.kind).includes(view.overlay) ? view.overlay : "none";
    const counts = countsOf(this.#experiment).value;
    const isOfStep = counts?.run === query.run && counts.step === query.step && query.when !== "before";
    const areCounted = isOfStep && counts.call === view.call.trim();
    const last = this.scene.peek();
    if (last?.ir !== answer.ir) this.#chosen = undefined;
    const chosen = overlay === "dominators" ? this.#find(picture, view.block) : undefined;
    const marks = marksFor(overlay, picture, chosen, areCounted ? counts : undefined);
    const figure = figureOf(picture, marks);

    const isSameSubject = last?.layout !== undefined && subjectOf(last) === subjectOf(answer);
    const plan = isSameSubject && last.ir === answer.ir ? last.layout?.plan : undefined;
    try {
      const layout = picture.nodes && (await this.#layouter.lay(figure, plan));
      if (layout === null || !isLatest()) return;
      batch(() => {
        this.scene.value = { ...answer, figure, layout, chosen, caption: marks.caption };
        if (layout) this.camera.show(layout.bounds, !isSameSubject);
        this.failure.value = undefined;
        this.busy.value = false;
      });
    } catch (error) {
      if (isLatest()) this.#fail(error);
    }
  }

  /** Without a choice, the first block with a frontier is the one that shows most. */
  #find({ nodes = [] }: Picture, name: string): GraphNode | undefined {
    const blocks = nodes.filter(({ facts }) => facts);
    return (
      blocks.find(({ id }) => id === this.#chosen?.id && name === this.#chosen.name) ??
      blocks.find((block) => block.name === name) ??
      blocks.find(({ facts }) => facts?.frontier) ??
      blocks[0]
    );
  }

  #fail(error: unknown) {
    this.failure.value = (error as Error).message;
    this.scene.value = undefined;
    this.busy.value = false;
  }
}

export function overlaysOf(kind: GraphView["kind"]): GraphView["overlay"][] {
  if (kind === "calls") return [];
  return kind === "tree" ? ["dominators"] : ["loops", "dominators", "frequency"];
}

function subjectOf({ query, picture }: Answer): string {
  return JSON.stringify([query.kind, query.namesOnly, picture.function, picture.loop && query.loop]);
}

/** An effect whose work can tell, after it has waited, whether it is still wanted. */
function latest(work: (isLatest: () => boolean) => Promise<void>): () => void {
  return effect(() => {
    let isLatest = true;
    work(() => isLatest);
    return () => {
      isLatest = false;
    };
  });
}
