// The graph as SVG.

import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { llvm } from "../editor/llvm";
import type { GraphNode } from "../engine/protocol";
import { edgeKey } from "./edges";
import { type Arrow, type Box, type BoxLine, type Figure, metrics, sign, topOfLine } from "./figure";
import type { Layout, Rect, Route } from "./geometry";

/** Past this many lines the text is plain: each token is an element, and the page would stall on them. */
const mostColouredLines = 300;

interface DrawingProps {
  figure: Figure;
  layout: Layout;
  isCode: boolean;
  onChoose?(node: GraphNode): void;
}

export function Drawing({ figure: { boxes, arrows }, layout, isCode, onChoose }: DrawingProps) {
  const isColoured = isCode && boxes.reduce((count, { lines }) => count + lines.length, 0) <= mostColouredLines;
  const names = new Map(boxes.map(({ node }) => [node.id, node.name]));
  const routed = arrows.map((arrow, i) => ({ arrow, route: layout.routes[i] as Route }));
  return (
    <>
      {routed.map(({ arrow, route }) => (
        <Edge
          key={edgeKey(arrow.edge) + route.line}
          arrow={arrow}
          route={route}
          name={`${names.get(arrow.edge.from)} to ${names.get(arrow.edge.to)}`}
        />
      ))}
      {boxes.map((box, i) => (
        <Node key={box.node.id} box={box} rect={layout.boxes[i] as Rect} isColoured={isColoured} onChoose={onChoose} />
      ))}
    </>
  );
}

function Edge({ arrow, route, name }: { arrow: Arrow; route: Route; name: string }) {
  const { edge, text, labelWidth, tag, tone, weight } = arrow;
  const { x, y } = route.label;
  const width = weight === undefined ? (tone || edge.change === "added" ? 2.75 : 1.5) : 1 + 3.5 * weight;
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a g is not interactive
    <g
      role="img"
      class={words(" ", "edge", edge.change, tone)}
      aria-label={words(", ", name, edge.label, tag, edge.change)}
    >
      <path class="line" d={route.line} stroke-width={width} />
      <path class="head" d={route.head} />
      {text && (
        <>
          <rect x={x - labelWidth / 2} y={y - metrics.label / 2} width={labelWidth} height={metrics.label} rx={10} />
          <text x={x} y={y + 4.5}>
            {text}
          </text>
        </>
      )}
    </g>
  );
}

interface NodeProps {
  box: Box;
  rect: Rect;
  isColoured: boolean;
  onChoose?(node: GraphNode): void;
}

function Node({ box, rect: { x, y, width, height }, isColoured, onChoose }: NodeProps) {
  const { node, title, lines, tag, tone, heat, isStacked } = box;
  const { head, line, padding } = metrics;
  const isCentred = lines.length === 0;
  const band = isCentred ? roundedBox(width, height) : `M0 ${head}V6q0-6 6-6H${width - 6}q6 0 6 6V${head}z`;
  return (
    // biome-ignore lint/a11y: a click is only a short cut, as the list of blocks does the same
    <g
      role="group"
      class={words(" ", "node", node.change, tone, isCentred ? "centred" : "", heat === undefined ? "" : "heated")}
      aria-label={words(", ", node.name, tag, node.change)}
      transform={`translate(${x} ${y})`}
      onClick={() => onChoose?.(node)}
    >
      <path class="paper" d={roundedBox(width, height)} />
      <path class="band" d={band} fill-opacity={heat === undefined ? 1 : 0.04 + 0.3 * heat} />
      <path class="outline" d={roundedBox(width, height)} />
      <text class="name" x={isCentred ? width / 2 : padding} y={isStacked && !tag ? 30.5 : 20.5}>
        {title}
        {!title.endsWith(node.name) && <title>{node.name}</title>}
      </text>
      {tag && (
        <text class="tag" x={isCentred ? width / 2 : width - padding} y={isStacked ? 20 + line : 20}>
          {tag}
        </text>
      )}
      {lines.map((each, i) => (
        <g key={i} class={each.tone} transform={`translate(0 ${topOfLine(i)})`}>
          {lineParts(each, width, isColoured)}
        </g>
      ))}
    </g>
  );
}

function lineParts({ text, whole, change, isNote, isState, tag, tone }: BoxLine, width: number, isColoured: boolean) {
  const wash = change ? { added: "new", removed: "old" }[change] : tone === "concerned" && "lit";
  const kind = isNote ? "note" : isState ? "state" : undefined;
  return (
    <>
      {wash && <rect class={wash} x={1.5} width={width - 3} height={metrics.line} />}
      {change && (
        <text class="sign" x={3.5} y={15}>
          {sign(change)}
        </text>
      )}
      <text class={kind} x={metrics.padding} y={15}>
        {isColoured && !kind && change !== "removed" ? coloured(text) : text}
        {whole && <title>{whole.slice(0, 2000)}</title>}
      </text>
      {tag && (
        <text class="tag line-tag" x={width - metrics.padding} y={15}>
          {tag}
        </text>
      )}
    </>
  );
}

function roundedBox(width: number, height: number): string {
  return `M0 6q0-6 6-6H${width - 6}q6 0 6 6V${height - 6}q0 6-6 6H6q-6 0-6-6z`;
}

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "tok-opcode" },
  { tag: tags.typeName, class: "tok-type" },
  { tag: tags.className, class: "tok-global" },
  { tag: [tags.number, tags.string], class: "tok-constant" },
  { tag: [tags.attributeName, tags.meta], class: "tok-quiet" },
]);

function coloured(text: string): ComponentChild[] {
  const parts: ComponentChild[] = [];
  const put = (part: string, kind: string) => parts.push(kind ? <tspan class={kind}>{part}</tspan> : part);
  highlightCode(text, llvm.parser.parse(text), highlighter, put, () => {});
  return parts;
}

function words(separator: string, ...all: (string | undefined)[]): string {
  return all.filter(Boolean).join(separator);
}
