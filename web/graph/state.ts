// The Graph tab's state for one experiment. It asks the engine for a picture, marks it, and has it laid out.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { Answer } from "../answer";
import type { GraphNode, GraphQuery, Id, Picture } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { Camera } from "./camera";
import { countsOf } from "./counts";
import { type Figure, figureOf } from "./figure";
import type { Layout } from "./geometry";
import { Layouter } from "./layouter";
import { type Counting, marksFor } from "./overlays";
import { formatView, type GraphView, parseView } from "./view";

/** A picture, with the query that it answers. */
interface Subject {
  picture: Picture;
  query: GraphQuery;
  /** The text that it came from. Identities mean nothing in another. */
  ir: string;
}

/** All that is on the screen, which changes at once. A picture without nodes has no layout. */
export interface Scene extends Subject {
  figure: Figure;
  layout?: Layout;
  chosen?: GraphNode;
  caption?: string;
}

/** A picture, and what is to be laid over it. */
interface Sketch extends Pick<GraphView, "overlay" | "block">, Counting {
  picture: Picture;
  query: GraphQuery;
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
  readonly drawing: Answer<Sketch, Scene>;
  readonly scene = computed(() => (this.failure.value ? undefined : this.drawing.shown.value?.reply));
  readonly failure = computed(() => this.#picture.failure.value ?? this.drawing.failure.value);
  readonly camera = new Camera();

  readonly #experiment: Experiment;
  readonly #layouter = new Layouter();
  readonly #picture: AnswerOnRun<"graph">;
  /** A block of the loop that the graph is limited to. Its identity outlasts a step, but means nothing in another text. */
  readonly #loop = signal<{ block: Id; ir: string; opening: number } | undefined>(undefined);
  /** The identity behind the view's block, which is followed when a step renumbers or renames it. */
  #chosen: GraphNode | undefined;

  private constructor(experiment: Experiment) {
    this.#experiment = experiment;
    this.#picture = experiment.answer("graph", {
      question: () => {
        const { kind, when, namesOnly, function: name } = this.view.value;
        const loop = this.#loop.value;
        const isOfText = loop?.opening === experiment.openings.value && loop.ir === experiment.ir.peek();
        return {
          step: experiment.selected.value,
          kind,
          when,
          namesOnly,
          function: name,
          loop: isOfText ? loop.block : undefined,
        };
      },
      doing: () => "Replaying the passes for the graph",
    });
    this.drawing = new Answer({
      sources: [this.#picture],
      question: () => this.#sketch(),
      ask: (sketch) => this.#draw(sketch),
      doing: () => "Laying out the graph",
      cancel: () => this.#layouter.stop(),
    });
  }

  /** Limits the graph to the loop with this header, or else shows it whole. */
  limitTo(header: Id | undefined) {
    const { ir, openings } = this.#experiment;
    batch(() => {
      this.#loop.value = header === undefined ? undefined : { block: header, ir: ir.peek(), opening: openings.peek() };
      if (header === undefined) this.#experiment.frame({ loop: undefined });
    });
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
    const stops = [
      this.#picture.start(),
      this.drawing.start(),
      effect(() => {
        const shown = this.#picture.wait.value ? undefined : this.#picture.shown.value;
        if (shown) untracked(() => this.#nameLoop(shown.question, shown.reply));
      }),
      () => this.#layouter.stop(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** A link holds the loop by its header's name at the selected step, since identities may differ in another release. */
  #nameLoop(query: GraphQuery, { loops = [], loop: shown }: Picture) {
    const wanted = this.#experiment.framing.value.loop;
    const named = query.loop === undefined && loops.find(({ name }) => name === wanted);
    if (named) this.limitTo(named.header);
    else this.#experiment.frame({ loop: loops.find(({ header }) => header === shown)?.name });
  }

  #sketch(): Sketch | undefined {
    const shown = this.#picture.shown.value;
    if (!shown) return undefined;
    const [query, view, measured] = [shown.question, this.view.value, countsOf(this.#experiment).value];
    const overlay = overlaysOf(query.kind).includes(view.overlay) ? view.overlay : "none";
    const call = view.call.trim();
    const isMeasured = measured?.run === query.run && measured.step === query.step && measured.call === call;
    const counts = isMeasured ? measured[query.when === "before" ? "before" : "after"] : undefined;
    return { picture: shown.reply, query, overlay, block: view.block, call, counts };
  }

  async #draw({ picture, query, overlay, block, call, counts }: Sketch): Promise<Scene | null> {
    const last = this.scene.peek();
    const subject = { picture, query, ir: last?.query.run === query.run ? last.ir : this.#experiment.ir.peek() };
    if (last?.ir !== subject.ir) this.#chosen = undefined;
    const chosen = overlay === "dominators" ? this.#find(picture, block) : undefined;
    const marks = marksFor(overlay, picture, chosen, { call, counts });
    const figure = figureOf(picture, marks);

    const isSameSubject = last?.layout !== undefined && nameOf(last) === nameOf(subject);
    const plan = isSameSubject && last.ir === subject.ir ? last.layout?.plan : undefined;
    const layout = picture.nodes && (await this.#layouter.lay(figure, plan));
    if (layout === null) return null;
    if (layout) this.camera.show(layout.bounds, !isSameSubject);
    return { ...subject, figure, layout, chosen, caption: marks.caption };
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
}

export function overlaysOf(kind: GraphView["kind"]): GraphView["overlay"][] {
  if (kind === "calls") return [];
  return kind === "tree" ? ["dominators"] : ["loops", "dominators", "frequency"];
}

function nameOf({ query, picture }: Subject): string {
  return JSON.stringify([query.kind, query.namesOnly, picture.function, picture.loop && query.loop]);
}
