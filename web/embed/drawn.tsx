// The frame of a view that draws a graph, on a page that scrolls.

import type { ComponentChildren } from "preact";
import graph from "../style/graph.css";
import { addStyles } from "./styles";

addStyles(graph);

/** `height` is the drawing's own, in pixels. */
export function Drawn({ height, children }: { height?: number; children: ComponentChildren }) {
  return (
    <div class="drawn" style={{ "--drawing-height": height && `${height}px` }} onWheelCapture={leaveToThePage}>
      {children}
    </div>
  );
}

/** The wheel pans a graph only once the reader has clicked it, or it would trap whoever scrolls past. */
function leaveToThePage(event: WheelEvent) {
  const isZoom = event.ctrlKey || event.metaKey;
  if (!isZoom && !(event.target as Element).closest(".graph-port:focus")) event.stopPropagation();
}
