// The shape of the pass tree: which steps are visible, and where a key leads from one of them.

import type { Step } from "../engine/protocol";

/** A visible step. */
export interface Row {
  step: Step;
  /** Its place among all the steps. */
  index: number;
  parent: Row | undefined;
  /** Its place among its parent's children, from 1. */
  position: number;
  /** How many children are visible. */
  children: number;
  /** Undefined for a step with no children. */
  expanded: boolean | undefined;
}

/** Lists the steps that are not inside a collapsed one. */
export function visibleRows(steps: Step[], isExpanded: (index: number) => boolean): Row[] {
  const rows: Row[] = [];
  const path: Row[] = [];
  for (const [index, step] of steps.entries()) {
    path.length = Math.min(path.length, step.depth);
    const parent = path.at(-1);
    if (parent && !parent.expanded) continue;
    const hasChildren = (steps[index + 1]?.depth ?? 0) > step.depth;
    const position = parent ? ++parent.children : 1;
    const row = { step, index, parent, position, children: 0, expanded: hasChildren ? isExpanded(index) : undefined };
    rows.push(row);
    path.push(row);
  }
  return rows;
}

/** Gives the row that a key moves to, by the WAI-ARIA tree pattern, or undefined for other keys. */
export function rowAfterKey(rows: Row[], at: number, key: string, pageLength: number): Row | undefined {
  const near = (place: number) => rows[Math.max(0, Math.min(place, rows.length - 1))];
  switch (key) {
    case "ArrowDown":
      return near(at + 1);
    case "ArrowUp":
      return near(at - 1);
    case "ArrowRight":
      return near(rows[at]?.expanded ? at + 1 : at);
    case "ArrowLeft":
      return rows[at]?.parent ?? rows[at];
    case "PageDown":
      return near(at + pageLength);
    case "PageUp":
      return near(at - pageLength);
    case "Home":
      return rows[0];
    case "End":
      return rows.at(-1);
    default:
      return undefined;
  }
}
