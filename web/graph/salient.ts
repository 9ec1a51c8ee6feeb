// The parts of a graph that a slide is about, for a camera that cannot show all of it in legible type.

import { type Box, type BoxLine, type Figure, metrics, topOfLine } from "./figure";
import type { Layout, Rect } from "./geometry";

/** The most important first: what the overlay is about, what changed, what a lesson relies on, and then all else. */
export function salientParts({ boxes }: Figure, layout: Layout, phrases: string[]): Rect[] {
  const placed = boxes.map((box, i) => ({ box, rect: layout.boxes[i] as Rect }));
  const blocks = (matters: (box: Box) => unknown) => placed.filter(({ box }) => matters(box)).map(({ rect }) => rect);
  const lines = (matters: (line: BoxLine) => unknown) =>
    placed.flatMap(({ box, rect }) =>
      box.lines.flatMap((line, i) =>
        matters(line) ? { ...rect, y: rect.y + topOfLine(i), height: metrics.line } : [],
      ),
    );
  return [
    ...blocks(({ tone, heat }) => tone === "strong" || heat === 1),
    ...blocks(({ node, tone }) => node.change || tone === "border"),
    ...lines(({ text }) => phrases.some((phrase) => text.includes(phrase))),
    ...lines(({ change }) => change),
    ...blocks(({ tone }) => tone === "inside"),
    ...blocks(({ tone }) => tone),
    ...blocks(() => true),
  ];
}
