// The page's handle on the layout's worker, which is not loaded until there is a graph to lay out.

import { workerEntry } from "../engine/entry";
import type { Figure } from "./figure";
import { type Layout, type Plan, type Sizes, selfLoopReach } from "./geometry";

const script = workerEntry(new URL("./layout-worker.js", import.meta.url));

export class Layouter {
  #worker: Worker | undefined;
  #abandon: (() => void) | undefined;

  /** Gives null if a newer request came first. */
  lay(figure: Figure, last: Plan | undefined): Promise<Layout | null> {
    if (this.#abandon) this.stop();
    this.#worker ??= new Worker(script);
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      this.#abandon = () => resolve(null);
      worker.onmessage = ({ data }) => {
        this.#abandon = undefined;
        resolve(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`The graph could not be laid out (${event.message || "its script did not load"}).`));
        this.stop();
      };
      worker.postMessage({ sizes: sizesOf(figure), last });
    });
  }

  stop() {
    // One that is ended while it imports its script reports an error, which is not about the next one.
    if (this.#worker) this.#worker.onerror = (event) => event.preventDefault();
    this.#worker?.terminate();
    this.#abandon?.();
    this.#worker = this.#abandon = undefined;
  }
}

function sizesOf({ boxes, arrows }: Figure): Sizes {
  const edges = arrows.map(({ edge: { from, to, change }, labelWidth }) => {
    return { from, to, labelWidth, isNew: change === "added" };
  });
  const nodes = boxes.map(({ node: { id }, width, height }) => {
    const loop = edges.find(({ from, to }) => from === id && to === id);
    return { id, width, height, side: loop ? selfLoopReach + loop.labelWidth : 0 };
  });
  return { nodes, edges };
}
