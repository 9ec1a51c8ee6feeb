// Turns the facts about a graph into words and tones on its nodes and edges. A tone never comes without a word.

import type { Counts, GraphEdge, GraphNode, Id, Picture } from "../engine/protocol";
import { edgeKey } from "./edges";
import type { Overlay } from "./view";

export interface NodeMark {
  tag?: string;
  tone?: "strong" | "inside" | "above" | "border" | "faded";
  /** From 0 to 1. */
  heat?: number;
}

export interface EdgeMark {
  tag?: string;
  /** From 0 to 1. */
  weight?: number;
  tone?: "inside" | "border" | "faded";
}

export interface Marks {
  node(node: GraphNode): NodeMark;
  edge(edge: GraphEdge): EdgeMark;
  /** Says in a sentence or two what is marked. */
  caption?: string;
  /** Characters to keep free for a tag, so that choosing another block moves nothing. */
  room?: number;
}

const unmarked: Marks = { node: () => ({}), edge: () => ({}) };

/** The call that is to be counted, if there is one, and its counts once it has some. */
export interface Counting {
  call: string;
  counts: Counts | undefined;
}

export function marksFor(overlay: Overlay, picture: Picture, chosen?: GraphNode, counting?: Counting): Marks {
  if (overlay === "loops") return loops(picture);
  if (overlay === "dominators" && chosen) return dominators(picture, chosen);
  if (overlay === "frequency") return counting?.call ? measured(picture, counting) : estimated(picture);
  return unmarked;
}

/** With several loops, each goes by its place in the function: L1, L2. */
export function loopLabel(index: number): string {
  return `L${index + 1}`;
}

function loops({ loops = [] }: Picture): Marks {
  if (loops.length === 0) return { ...unmarked, caption: "This function has no loops." };
  return {
    node({ facts: { roles = [], depth = 0 } = {} }) {
      const words = roles.map(({ role, loop }, i) =>
        loops.length > 1 && roles[i - 1]?.loop !== loop ? `${loopLabel(loop)} ${role}` : role,
      );
      if (words.length > 4) words.splice(3, words.length, "…");
      const tag = words.join(", ") || (depth > 1 ? `in ${depth} loops` : depth ? "in loop" : undefined);
      if (roles.some(({ role }) => role === "header")) return { tag, tone: "strong" };
      return { tag, tone: depth ? "inside" : tag ? "above" : undefined };
    },
    edge: ({ back }) => (back ? { tag: "back", tone: "inside" } : {}),
    caption: "A preheader leads to the header, a latch jumps back to it, and an exiting block jumps out to an exit.",
  };
}

function dominators({ nodes = [] }: Picture, chosen: GraphNode): Marks {
  const { dominators = [], idom, frontier = [], iterated = [] } = chosen.facts ?? {};
  const below = nodes.filter(({ facts }) => facts?.dominators?.includes(chosen.id)).map(({ id }) => id);
  const names = (ids: Id[]) => list(nodes.filter(({ id }) => ids.includes(id)).map(({ name }) => name));
  const byTree = (id: Id): NodeMark => {
    if (id === chosen.id) return { tag: "chosen", tone: "strong" };
    if (below.includes(id)) return { tag: "dominated", tone: "inside" };
    return dominators.includes(id) ? { tag: id === idom ? "idom" : "dominator", tone: "above" } : {};
  };
  const further = iterated.filter((id) => !frontier.includes(id));
  return {
    node({ id }) {
      const { tag, tone } = byTree(id);
      if (!iterated.includes(id)) return { tag, tone };
      const border = frontier.includes(id) ? "frontier" : tag ? "iterated" : "iterated frontier";
      return { tag: tag ? `${tag}, ${border}` : border, tone: id === chosen.id ? tone : "border" };
    },
    edge({ from, to, change }) {
      const leaves = (from === chosen.id || below.includes(from)) && frontier.includes(to);
      return leaves && change !== "removed" ? { tone: "border" } : {};
    },
    caption:
      `${chosen.name} dominates ${below.length ? `itself and ${names(below)}` : "only itself"}. ` +
      (frontier.length
        ? `Its frontier is ${names(frontier)}: a variable stored in ${chosen.name} may need a phi there`
        : "Its frontier is empty") +
      (further.length ? `, and then in ${names(further)}.` : "."),
    room: "dominator, frontier".length,
  };
}

function list(names: string[]): string {
  return names.length > 5 ? `${names.slice(0, 4).join(", ")} and ${names.length - 4} more` : names.join(", ");
}

function estimated({ nodes = [] }: Picture): Marks {
  const most = Math.max(...nodes.map(({ facts }) => facts?.frequency ?? 0));
  return {
    node: ({ facts }) => (facts ? { tag: `×${rounded(facts.frequency)}`, heat: facts.frequency / (most || 1) } : {}),
    edge: ({ probability }) => (probability === undefined ? {} : { tag: percent(probability), weight: probability }),
    caption:
      "How often each block runs for one call, and how likely each branch is: from the profile, or else guessed.",
  };
}

/** Estimates never stand in for counts that were asked for. */
function measured({ nodes = [] }: Picture, { call, counts }: Counting): Marks {
  const shortCall = call.replace(/^(.{60}).+/su, "$1…");
  if (!counts) return { ...unmarked, caption: `There are no counts of ${shortCall} here. Run shows the call.` };
  const blocks = new Map(counts.blocks.map(({ id, count }) => [id, count]));
  const edges = new Map(counts.edges.map((edge) => [edgeKey(edge), edge.count]));
  const most = Math.max(1, ...nodes.map(({ id }) => blocks.get(id) ?? 0));
  return {
    node({ id, change }) {
      const count = blocks.get(id) ?? 0;
      if (change === "removed") return {};
      return { tag: count ? `ran ${count.toLocaleString("en")}×` : "never ran", heat: count / most };
    },
    edge(edge) {
      const count = edges.get(edgeKey(edge)) ?? 0;
      return edge.change === "removed" ? {} : { tag: `${count.toLocaleString("en")}×`, weight: count / most };
    },
    caption: `How often each block and edge ran in ${shortCall}.`,
  };
}

function rounded(x: number): string {
  if (x !== 0 && (x < 0.001 || x >= 1e6)) return x.toExponential(1);
  return x.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** An edge that may go either way is never called 0% or 100%. */
function percent(probability: number): string {
  if (probability > 0 && probability < 0.001) return "<0.1%";
  if (probability < 1 && probability > 0.999) return ">99.9%";
  return probability.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}
