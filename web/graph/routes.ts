// Draws edges along their lanes: straight through each row and curved between rows, so none crosses a box.

import type { Id } from "../engine/protocol";
import { edgeKey } from "./edges";
import { type Layout, type Plan, type Post, type Rect, type Route, type Sizes, selfLoopReach } from "./geometry";

const headLength = 10;
const portGap = 20;

/** Where an edge meets a box, with the stretch from there to the end of the box's row. */
interface Port extends Post {
  box: Rect;
}

export function drawOn(plan: Plan, { nodes, edges }: Sizes): Layout {
  const boxes = new Map<Id, Rect>();
  for (const { id, height } of nodes) {
    const { x, top, width } = required(plan.slots.get(id));
    boxes.set(id, { x: x - width / 2, y: top, width, height });
  }
  const sides = new Map<string, Port[]>();
  const portOn = (id: Id, isBelow: boolean, toward: number): Port => {
    const box = required(boxes.get(id));
    const [top, bottom] = isBelow ? [box.y + box.height, required(plan.slots.get(id)).bottom] : [box.y, box.y];
    const port = { box, x: toward, top, bottom };
    sides.set(`${id} ${isBelow}`, [...(sides.get(`${id} ${isBelow}`) ?? []), port]);
    return port;
  };
  const courses = edges.map((edge) => {
    const { posts, label } = required(plan.lanes.get(edgeKey(edge)));
    const [from, to] = [required(boxes.get(edge.from)), required(boxes.get(edge.to))];
    if (from === to) return () => selfLoop(from, edge.labelWidth);
    const isDown = from.y < to.y;
    const between = (Math.max(from.x, to.x) + Math.min(from.x + from.width, to.x + to.width)) / 2;
    const start = portOn(edge.from, isDown, posts[0]?.x ?? between);
    const end = portOn(edge.to, !isDown, posts.at(-1)?.x ?? between);
    return () => ({ ...through([start, ...posts, end], isDown), label });
  });
  for (const ports of sides.values()) spread(ports);
  const routes = courses.map((draw) => draw());

  const extents = [
    ...nodes.map(({ id, side }) => ({ ...required(boxes.get(id)), width: required(boxes.get(id)).width + side })),
    ...edges.flatMap((edge) =>
      required(plan.lanes.get(edgeKey(edge))).posts.map(({ x, top }) => {
        return { x: x - edge.labelWidth / 2, y: top, width: edge.labelWidth, height: 0 };
      }),
    ),
  ];
  return { plan, boxes: [...boxes.values()], routes, bounds: around(extents) };
}

/** Brings the ports of one side of a box onto it, in the order of where they lead, and apart. */
function spread(ports: Port[]) {
  const { x, width } = required(ports[0]).box;
  const gap = Math.min(portGap, width / (ports.length + 1));
  const inset = Math.min(width / 4, (width - gap * (ports.length - 1)) / 2);
  let least = x + inset;
  ports.sort((a, b) => a.x - b.x);
  ports.forEach((port, i) => {
    port.x = Math.min(Math.max(port.x, least), x + width - inset - gap * (ports.length - 1 - i));
    least = port.x + gap;
  });
}

function through(posts: Post[], isDown: boolean): Pick<Route, "line" | "head"> {
  const stretches = posts.map(({ x, top, bottom }) => ({
    x,
    enter: isDown ? top : bottom,
    leave: isDown ? bottom : top,
  }));
  // The line ends at the base of the arrowhead.
  const last = required(stretches.at(-1));
  const tip = last.leave;
  last.leave -= isDown ? headLength : -headLength;
  last.enter = (isDown ? Math.min : Math.max)(last.enter, last.leave);
  const line = stretches.map(({ x, enter, leave }, i) => {
    const before = stretches[i - 1];
    if (!before) return `M${pair(x, enter)}L${pair(x, leave)}`;
    const middle = (before.leave + enter) / 2;
    return `C${pair(before.x, middle)} ${pair(x, middle)} ${pair(x, enter)}L${pair(x, leave)}`;
  });
  const head = `M${pair(last.x, tip)}L${pair(last.x - 5, last.leave)}h10z`;
  return { line: line.join(""), head };
}

function selfLoop({ x, y, width, height }: Rect, labelWidth: number): Route {
  const [right, top] = [x + width, y + 8];
  const bottom = y + height - 8;
  const turn = selfLoopReach - 7;
  return {
    line: `M${pair(right, bottom)}h${turn}q7 0 7-7V${top + 7}q0-7-7-7H${right + headLength}`,
    head: `M${pair(right, top)}l${headLength}-5v10z`,
    label: { x: right + selfLoopReach + 3 + labelWidth / 2, y: y + height / 2 },
  };
}

function around(rects: Rect[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, right] = [Math.min(left, x), Math.max(right, x + width)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + height)];
  }
  const margin = 16;
  return { x: left - margin, y: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin };
}

function pair(x: number, y: number): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("a part of the graph has no place");
  return value;
}
