// Linked lines in the graph. The lights lie over the drawing, so that to point draws none of it again.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Experiment } from "../experiment";
import { linkingOf } from "../source/linking";
import { type Box, metrics, topOfLine } from "./figure";
import type { Rect } from "./geometry";
import type { Scene } from "./state";

/** It goes beside the drawing, in the same coordinates. */
export function Lights({ experiment, scene }: { experiment: Experiment; scene: Scene }) {
  const linking = linkingOf(experiment);
  const isLinked = scene.query.run === linking.run.value;
  const layer = useRef<SVGGElement>(null);
  useLayoutEffect(() => {
    const svg = layer.current?.ownerSVGElement;
    if (!svg || !isLinked) return;
    const sourceUnder = ({ clientX, clientY }: MouseEvent) =>
      sourceAt(scene, new DOMPoint(clientX, clientY).matrixTransform(layer.current?.getScreenCTM()?.inverse()));
    const listening = new AbortController();
    const options = { signal: listening.signal };
    svg.addEventListener("pointermove", (event) => linking.point("pointed", sourceUnder(event)), options);
    svg.addEventListener("pointerleave", () => linking.point("pointed"), options);
    svg.addEventListener("click", (event) => linking.point("held", sourceUnder(event)), options);
    svg.parentElement?.addEventListener("blur", () => linking.point("held"), options);
    return () => listening.abort();
  }, [scene, isLinked]);

  const line = isLinked && linking.lit.value?.line;
  const lit = line ? scene.figure.boxes.flatMap((box, i) => litParts(box, scene.layout?.boxes[i] as Rect, line)) : [];
  return (
    <g ref={layer} class="lights">
      {lit.map((rect, i) => (
        <rect key={i} {...rect} />
      ))}
    </g>
  );
}

/** A box that shows no instructions is lit whole, and so is the note that stands for some. */
function litParts({ node, lines }: Box, rect: Rect, line: number): Rect[] {
  if (!node.sources?.includes(line)) return [];
  if (lines.length === 0) return [rect];
  const isOnLine = ({ source }: { source?: number }) => source === line;
  const hidesSome = lines.filter(isOnLine).length < (node.lines ?? []).filter(isOnLine).length;
  return lines.flatMap((each, i) =>
    isOnLine(each) || (each.isNote && hidesSome) ? { ...rect, y: rect.y + topOfLine(i), height: metrics.line } : [],
  );
}

function sourceAt({ figure, layout }: Scene, point: DOMPoint): number | undefined {
  const isAround = ({ x, y, width, height }: Rect) =>
    x <= point.x && point.x < x + width && y <= point.y && point.y < y + height;
  const index = layout?.boxes.findIndex(isAround) ?? -1;
  const top = (layout?.boxes[index]?.y ?? 0) + topOfLine(0);
  return figure.boxes[index]?.lines[Math.floor((point.y - top) / metrics.line)]?.source;
}
