// The engine's description of a graph. Go's side is playground/engine/graph.go and package analysis/graph.

/** The identity of a block or a function. It is the same at every step of a run. */
export type Id = number;

export type Change = "added" | "removed";

export interface GraphQuery {
  run: number;
  step: number;
  kind: "cfg" | "tree" | "calls";
  /** "changes" is after the step, with what it added and removed marked. */
  when: "before" | "changes" | "after";
  function?: string;
  /** Limits the graph to the innermost loop around this block. */
  loop?: Id;
  namesOnly?: boolean;
}

export interface Picture {
  nodes?: GraphNode[];
  edges?: GraphEdge[];
  loops?: Loop[];
  functions?: string[];
  function?: string;
  /** The header of the loop that the graph is limited to. */
  loop?: Id;
  /** How many nodes and edges there are, if they are too many to be sent. */
  tooLarge?: [number, number];
  /** How many nodes and edges may be drawn. It comes with `tooLarge`. */
  limit?: [number, number];
}

export interface GraphNode {
  id: Id;
  name: string;
  lines?: Line[];
  change?: Change;
  /** Only a reachable block has them. */
  facts?: Facts;
}

export interface Line {
  text: string;
  change?: Change;
}

export interface Facts {
  /** The strict ones. */
  dominators?: Id[];
  idom?: Id;
  frontier?: Id[];
  iterated?: Id[];
  /** Runs for one call. */
  frequency: number;
  /** `loop` is an index in the picture's loops. */
  roles?: { role: "preheader" | "header" | "latch" | "exiting" | "exit"; loop: number }[];
  depth?: number;
}

/** All the ways from one node to another. */
export interface GraphEdge {
  from: Id;
  to: Id;
  label?: string;
  change?: Change;
  probability?: number;
  /** Whether it goes from a latch to its header. */
  back?: boolean;
}

export interface Loop {
  header: Id;
  name: string;
  depth: number;
  size: number;
}

export function edgeKey({ from, to }: { from: Id; to: Id }): string {
  return `${from}>${to}`;
}
