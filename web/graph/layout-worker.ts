// The Web Worker that lays out graphs, apart from both the page and the engine.

import type { Plan, Sizes } from "./geometry";
import { planFor } from "./plan";
import { drawOn } from "./routes";

self.onmessage = ({ data: { sizes, last } }: MessageEvent<{ sizes: Sizes; last?: Plan }>) => {
  postMessage(drawOn(planFor(sizes, last), sizes));
};
