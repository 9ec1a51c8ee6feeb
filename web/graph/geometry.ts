// The shapes that pass between the page and the layout's worker.

import type { Id } from "../engine/protocol";

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export interface Sizes {
  /** `side` is the room that an edge from the node to itself needs. */
  nodes: { id: Id; width: number; height: number; side: number }[];
  edges: { from: Id; to: Id; labelWidth: number; isNew: boolean }[];
}

/** A vertical line through a row of nodes or labels. */
export interface Post {
  x: number;
  top: number;
  bottom: number;
}

/** The room kept for a node, which hangs from the top of its row. */
export interface Slot extends Post {
  width: number;
  height: number;
  side: number;
}

/** Where an edge passes the rows between its ends. */
export interface Lane {
  posts: Post[];
  label: Point;
  labelWidth: number;
}

export interface Plan {
  slots: Map<Id, Slot>;
  lanes: Map<string, Lane>;
}

export interface Route {
  /** SVG paths. */
  line: string;
  head: string;
  label: Point;
}

/** Its lists are in the order of the sizes that it was made for. */
export interface Layout {
  plan: Plan;
  boxes: Rect[];
  routes: Route[];
  bounds: Rect;
}

/** How far an edge from a node to itself stands off. */
export const selfLoopReach = 26;
