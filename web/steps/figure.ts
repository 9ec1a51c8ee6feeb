// Turns the frames of a story into figures. All frames of one shape share a layout, so that no block moves between them.

import type { Frame, FrameBlock, FrameEdge, FrameLine, Id, Narration } from "../engine/protocol";
import { edgeKey } from "../graph/edges";
import { type Arrow, arrowOf, type Box, boxOf, type Figure, fitted, metrics, topOfLine } from "../graph/figure";
import type { Layout, Rect } from "../graph/geometry";

export function figureAt(story: Narration, position: number, setsOnly: boolean): Figure {
  const [earlier, frame] = [story.frames?.[position - 1], story.frames?.[position]];
  const before = new Map(blocksOf(story, earlier).map((block) => [block.id, block]));
  return {
    boxes: blocksOf(story, frame).map((block) => boxFor(block, setsOnly, before.get(block.id))),
    arrows: (story.edgeSets?.[frame?.edgeSet ?? 0] ?? []).map(arrowFor),
  };
}

/** A figure in which each box and label has the largest size that it has in any frame of a shape. */
export function roomFor(story: Narration, shape: number, setsOnly: boolean): Figure {
  const frames = story.frames?.filter((frame) => frame.shape === shape) ?? [];
  const boxes = new Map<Id, Box>();
  for (const block of new Set(frames.flatMap((frame) => blocksOf(story, frame)))) {
    const box = boxFor(block, setsOnly);
    const { width = 0, height = 0 } = boxes.get(block.id) ?? {};
    boxes.set(block.id, { ...box, width: Math.max(width, box.width), height: Math.max(height, box.height) });
  }
  const arrows = new Map<string, Arrow>();
  for (const edges of new Set(frames.map(({ edgeSet }) => story.edgeSets?.[edgeSet] ?? []))) {
    for (const arrow of edges.map(arrowFor)) {
      const widest = arrows.get(edgeKey(arrow.edge))?.labelWidth ?? -1;
      if (arrow.labelWidth > widest) arrows.set(edgeKey(arrow.edge), arrow);
    }
  }
  return { boxes: [...boxes.values()], arrows: [...arrows.values()] };
}

/** What to keep in sight, the most important first: the line at work, its block, and the other blocks concerned. */
export function partsToFollow({ follow = [] }: Frame, { boxes }: Figure, layout: Layout): Rect[] {
  return follow.flatMap((id, rank) => {
    const index = boxes.findIndex(({ node }) => node.id === id);
    const rect = layout.boxes[index] as Rect;
    if (rank > 0) return [rect];
    const line = boxes[index]?.lines.findIndex(({ tone }) => tone === "concerned") ?? -1;
    const row = { ...rect, y: rect.y + (line < 0 ? 0 : topOfLine(line)), height: metrics.head };
    return [{ ...row, width: 1 }, row, rect];
  });
}

function blocksOf({ blocks = [] }: Narration, frame: Frame | undefined): FrameBlock[] {
  return frame?.blocks?.map((index) => blocks[index] as FrameBlock) ?? [];
}

function boxFor(block: FrameBlock, setsOnly: boolean, before?: FrameBlock): Box {
  const isNews = ({ text, kind }: FrameLine) =>
    kind === "state" && block.isConcerned && !before?.lines.some((old) => old.text === text);
  const shown = block.lines.filter(({ kind }) => kind === "state" || !setsOnly);
  const lines = shown.map((line) => {
    const { text, change, tag, kind, isConcerned, isFaded } = line;
    const tone = isConcerned || isNews(line) ? "concerned" : isFaded ? "faded" : undefined;
    return fitted({ text, change, tag, tone, isNote: kind === "gap", isState: kind === "state" });
  });
  const tone = block.isConcerned ? "strong" : block.isFaded ? "faded" : undefined;
  return boxOf({ id: block.id, name: block.name }, lines, { tag: block.tag, tone }, true);
}

function arrowFor(edge: FrameEdge): Arrow {
  return arrowOf(edge, { tag: edge.tag, tone: edge.isConcerned ? "inside" : edge.isFaded ? "faded" : undefined });
}
