// Gives each node a slot and each edge a lane, with dagre, and keeps both as close to the last plan as it can.

import { Graph, layout } from "@dagrejs/dagre";
import type { Id } from "../engine/protocol";
import { edgeKey } from "./edges";
import type { Lane, Plan, Sizes, Slot } from "./geometry";

const labelHeight = 20;

/** Nothing moves while the last plan has a place for everything, and is not mostly empty. */
export function planFor(sizes: Sizes, last: Plan | undefined): Plan {
  const slots = [...(last?.slots.values() ?? [])];
  const fills = (side: "width" | "height") =>
    sum(sizes.nodes.map((node) => node[side])) >= 0.45 * sum(slots.map((slot) => slot[side]));
  if (last && fills("width") && fills("height") && fitsIn(sizes, last)) return last;

  const fresh = arrange(sizes, last);
  const [plain, mirrored] = [aligned(fresh, last), aligned(moved(fresh, -1, 0, 0), last)];
  const cost = (plan: Plan) => (last ? drift(plan, last) : 0) + backwardBranches(plan, sizes);
  return cost(mirrored) < cost(plain) ? mirrored : plain;
}

function fitsIn({ nodes, edges }: Sizes, { slots, lanes }: Plan): boolean {
  return (
    nodes.every(({ id, width, height, side }) => {
      const slot = slots.get(id);
      return slot && width <= slot.width && height <= slot.height && side <= slot.side;
    }) && edges.every((edge) => edge.labelWidth <= (lanes.get(edgeKey(edge))?.labelWidth ?? -1))
  );
}

function arrange({ nodes, edges }: Sizes, last: Plan | undefined): Plan {
  const graph = new Graph().setGraph({ nodesep: 28, edgesep: 18, ranksep: 56 });
  // A key that looks like a number would lose its place in the order.
  const key = (id: Id) => `n${id}`;
  for (const { id, width, height, side } of nodes) graph.setNode(key(id), { width: width + 2 * side, height });
  // dagre starts from the order of the edges, both to choose which point up and to fill its rows.
  // So old edges go first, in the order that their ends had.
  const formerX = ({ to }: { to: Id }) => last?.slots.get(to)?.x ?? 0;
  const ordered = edges.toSorted((a, b) => Number(a.isNew) - Number(b.isNew) || formerX(a) - formerX(b));
  for (const { from, to, labelWidth: width } of ordered) {
    const label = { width, height: width && labelHeight, labelpos: "c", weight: 1 };
    if (from !== to) graph.setEdge(key(from), key(to), label);
  }
  layout(graph, { useDynamic: false });

  /** The height of each row of nodes, by its middle. */
  const rows = new Map<number, number>();
  const rowAt = (y: number) => rows.get(Math.round(y));
  for (const { id, height } of nodes) {
    const { y } = graph.node(key(id));
    rows.set(Math.round(y), Math.max(height, rowAt(y) ?? 0));
  }
  const slots = new Map<Id, Slot>();
  for (const { id, ...size } of nodes) {
    const { x, y } = graph.node(key(id));
    const half = (rowAt(y) ?? 0) / 2;
    slots.set(id, { ...size, x, top: y - half, bottom: y + half });
  }

  const routes = edges.map(({ from, to }) => (from === to ? {} : graph.edge(key(from), key(to))));
  // In a row of labels an edge runs straight for only a moment, which leaves room for its curves.
  for (const { y } of routes) if (y !== undefined && !rowAt(y)) rows.set(Math.round(y), labelHeight / 4);
  const lanes = new Map<string, Lane>();
  edges.forEach((edge, i) => {
    const { points = [], x = 0, y = 0 } = routes[i];
    const posts = (points as { x: number; y: number }[]).slice(1, -1).flatMap((point) => {
      const half = (rowAt(point.y) ?? 0) / 2;
      return half ? [{ x: point.x, top: point.y - half, bottom: point.y + half }] : [];
    });
    lanes.set(edgeKey(edge), { posts, label: { x, y }, labelWidth: edge.labelWidth });
  });
  return { slots, lanes };
}

/** Shifts a plan so that the nodes that remain move least. With none, the first node is the origin. */
function aligned(plan: Plan, last: Plan | undefined): Plan {
  const [first] = plan.slots.values();
  const kept = shifts(plan, last);
  if (kept.length === 0) return moved(plan, 1, -(first?.x ?? 0), -(first?.top ?? 0));
  return moved(plan, 1, median(kept.map(({ x }) => x)), median(kept.map(({ y }) => y)));
}

function shifts(plan: Plan, last: Plan | undefined) {
  return [...plan.slots].flatMap(([id, slot]) => {
    const former = last?.slots.get(id);
    return former ? [{ x: former.x - slot.x, y: former.top - slot.top }] : [];
  });
}

function drift(plan: Plan, last: Plan): number {
  return sum(shifts(plan, last).map(({ x }) => Math.abs(x)));
}

/** Counts the branches whose first edge, the true one, is not on the left. */
function backwardBranches({ slots, lanes }: Plan, { edges }: Sizes): number {
  const xs = edges.map((edge) => lanes.get(edgeKey(edge))?.posts[0]?.x ?? slots.get(edge.to)?.x ?? 0);
  return edges.filter((edge, i) => edges[i - 1]?.from === edge.from && (xs[i] ?? 0) < (xs[i - 1] ?? 0)).length;
}

function moved({ slots, lanes }: Plan, flip: 1 | -1, dx: number, dy: number): Plan {
  const move = <T extends { x: number; top: number; bottom: number }>(place: T): T => ({
    ...place,
    x: flip * place.x + dx,
    top: place.top + dy,
    bottom: place.bottom + dy,
  });
  const moveLane = ({ posts, label, labelWidth }: Lane): Lane => ({
    posts: posts.map(move),
    label: { x: flip * label.x + dx, y: label.y + dy },
    labelWidth,
  });
  return {
    slots: new Map([...slots].map(([id, slot]) => [id, move(slot)])),
    lanes: new Map([...lanes].map(([key, lane]) => [key, moveLane(lane)])),
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[(numbers.length - 1) >> 1] ?? 0;
}
