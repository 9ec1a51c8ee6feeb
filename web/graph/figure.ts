// What each box and label says, and so how large it is. All text is monospaced, so none needs measuring.

import type { Change, GraphEdge, GraphNode, Line, Picture } from "../engine/protocol";
import type { EdgeMark, Marks, NodeMark } from "./overlays";

/** In the drawing's own units. graph.css has the font sizes that they follow from. */
export const metrics = {
  leastFont: 13,
  char: 8.45,
  nameChar: 9.65,
  tagChar: 7.85,
  line: 20,
  head: 30,
  padding: 14,
  label: 20,
};

/** Where a line starts within its box. */
export function topOfLine(index: number): number {
  return metrics.head + 5 + index * metrics.line;
}

const longestLine = { kept: 60, changed: 76 };
/** A block shows fewer lines in a large graph, since the page stalls while it draws them. */
const mostLines = { inBlock: 30, inGraph: 720 };

export interface BoxLine extends Line {
  /** Set if the text was cut short. */
  whole?: string;
  isNote?: boolean;
  /** Whether it is an algorithm's state, and no instruction. */
  isState?: boolean;
  /** It stands at the right edge. */
  tag?: string;
  tone?: "concerned" | "faded";
}

export interface Box extends NodeMark {
  node: GraphNode;
  title: string;
  lines: BoxLine[];
  /** A box without lines is narrow, and has its tag under its title. */
  isStacked: boolean;
  width: number;
  height: number;
}

export interface Arrow extends EdgeMark {
  edge: GraphEdge;
  text: string;
  labelWidth: number;
}

export interface Figure {
  boxes: Box[];
  arrows: Arrow[];
}

export function figureOf({ nodes = [], edges = [] }: Picture, marks: Marks): Figure {
  const isTagged = nodes.some((node) => marks.node(node).tag);
  const lengths = nodes.map(({ lines }) => lines?.length ?? 0);
  let limit = mostLines.inBlock;
  while (limit > 4 && lengths.reduce((sum, length) => sum + Math.min(length, limit), 0) > mostLines.inGraph) limit--;
  return {
    boxes: nodes.map((node) => boxOf(node, shortened(node.lines ?? [], limit), marks.node(node), isTagged, marks.room)),
    arrows: edges.map((edge) => arrowOf(edge, marks.edge(edge))),
  };
}

export function arrowOf(edge: GraphEdge, mark: EdgeMark): Arrow {
  const text = [sign(edge.change), cut(edge.label ?? "", 24), mark.tag].filter(Boolean).join(" ");
  return { ...mark, edge, text, labelWidth: text ? text.length * metrics.tagChar + 12 : 0 };
}

export function boxOf(node: GraphNode, lines: BoxLine[], mark: NodeMark, isTagged: boolean, room = 0): Box {
  const title = `${sign(node.change)} ${cut(node.name, 40)}`.trimStart();
  const isStacked = lines.length === 0 && isTagged;
  // There is always room for a sign, so that a box keeps its size in the step after the one that added it.
  const titleWidth = (cut(node.name, 40).length + 2) * metrics.nameChar;
  const tagWidth = Math.max(mark.tag?.length ?? 0, room) * metrics.tagChar;
  const headWidth = isStacked ? Math.max(titleWidth, tagWidth) : titleWidth + (tagWidth && tagWidth + metrics.padding);
  const lineWidth = ({ text, tag }: BoxLine) => (text.length + (tag ? tag.length + 2 : 0)) * metrics.char;
  const width = Math.max(headWidth, ...lines.map(lineWidth)) + 2 * metrics.padding;
  const bodyHeight = lines.length ? lines.length * metrics.line + 10 : isStacked ? metrics.line : 0;
  return { ...mark, node, title, lines, isStacked, width: Math.ceil(width), height: metrics.head + bodyHeight };
}

/** A long block keeps its two ends: its phis and its terminator matter most in a graph. */
function shortened(all: Line[], limit: number): BoxLine[] {
  if (all.length <= limit) return all.map(fitted);
  const tail = Math.floor(limit / 3);
  const [first, last] = [all.slice(0, limit - tail - 1), all.slice(-tail)];
  const gap = { text: `… ${all.length - first.length - last.length} more lines`, isNote: true };
  return [...first.map(fitted), gap, ...last.map(fitted)];
}

export function fitted(line: BoxLine): BoxLine {
  const longest = line.change ? longestLine.changed : longestLine.kept;
  return line.text.length > longest ? { ...line, text: cut(line.text, longest), whole: line.text } : line;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

export function sign(change: Change | undefined): string {
  return change ? { added: "+", removed: "−" }[change] : "";
}
