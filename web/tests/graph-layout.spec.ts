// The geometry and the marks of graphs, which need no browser.

import { expect, test } from "@playwright/test";
import { figureOf } from "../graph/figure";
import type { Rect, Sizes } from "../graph/geometry";
import { marksFor } from "../graph/overlays";
import { planFor } from "../graph/plan";
import { drawOn } from "../graph/routes";

function randomGraph(seed: number, size: number): Sizes {
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const ids = Array.from({ length: size }, (_, id) => id);
  return {
    nodes: ids.map((id) => ({ id, width: 60 + below(400), height: 30 + below(300), side: 90 })),
    edges: ids.flatMap((from) => {
      const targets = new Set(Array.from({ length: below(4) }, () => below(size)));
      return [...targets].map((to) => ({ from, to, labelWidth: 60 * below(2), isNew: false }));
    }),
  };
}

/** The corners of a path, and the handles of its curves, between which the curves stay. */
function pointsOf(line: string) {
  return [...line.matchAll(/(-?[\d.]+) (-?[\d.]+)/g)].map(([, x, y]) => ({ x: Number(x), y: Number(y) }));
}

function overlap(a: Rect, b: Rect): boolean {
  const meet = (from: "x" | "y", size: "width" | "height") =>
    a[from] < b[from] + b[size] - 0.1 && b[from] < a[from] + a[size] - 0.1;
  return meet("x", "width") && meet("y", "height");
}

test("no box covers another, and no edge crosses a box", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const sizes = randomGraph(seed, 1 + (seed % 12));
    const { boxes, routes } = drawOn(planFor(sizes, planFor(randomGraph(seed + 99, 6), undefined)), sizes);
    const stretches = routes
      .filter((_, i) => sizes.edges[i]?.from !== sizes.edges[i]?.to)
      .flatMap(({ line }) =>
        pointsOf(line).map((a, i, all) => {
          const b = all[i + 1] ?? a;
          const [width, height] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
          return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width, height };
        }),
      );
    const covered = boxes.filter((box) =>
      [...boxes, ...stretches].some((other) => other !== box && overlap(box, other)),
    );
    expect(covered, `seed ${seed}`).toEqual([]);
    expect(JSON.stringify(routes)).not.toMatch(/NaN|null/);
  }
});

test("a new block above the others leaves them where they were", () => {
  const chain = (...ids: number[]): Sizes => ({
    nodes: ids.map((id) => ({ id, width: 100, height: 30, side: 0 })),
    edges: ids.slice(1).map((to, i) => ({ from: ids[i] ?? 0, to, labelWidth: 0, isNew: false })),
  });
  const before = planFor(chain(1, 2, 3, 4), undefined);
  const after = planFor(chain(1, 5, 2, 3, 4), before);
  for (const id of [2, 3, 4]) expect(after.slots.get(id)).toEqual(before.slots.get(id));
});

test("measured counts take the place of estimates", () => {
  const block = (id: number) => ({ id, name: `%${id}`, facts: { frequency: 0.5 } });
  const counts = {
    blocks: [{ id: 1, count: 1200 }],
    edges: [{ from: 1, to: 1, count: 600 }],
  };
  const marks = marksFor("frequency", { nodes: [block(1), block(2)] }, undefined, { call: "@f()", counts });
  expect(marks.node(block(1))).toEqual({ tag: "ran 1,200×", heat: 1 });
  expect(marks.node(block(2))).toEqual({ tag: "never ran", heat: 0 });
  expect(marks.edge({ from: 1, to: 1 })).toEqual({ tag: "600×", weight: 0.5 });

  const guessed = { ...block(1), facts: { depth: 0, frequency: 1 } };
  const uncounted = marksFor("frequency", { nodes: [guessed] }, undefined, { call: "@f()", counts: undefined });
  expect(uncounted.node(guessed)).toEqual({});
  expect(uncounted.caption).toContain("no counts of @f()");
});

test("long blocks keep their two ends, and say how much is left out", () => {
  const lines = Array.from({ length: 50 }, (_, i) => ({ text: `line ${i}` }));
  const picture = { nodes: Array.from({ length: 120 }, (_, id) => ({ id, name: "%b", lines })) };
  const shown = figureOf(picture, marksFor("none", picture)).boxes[0]?.lines.map(({ text }) => text);
  expect(shown).toEqual(["line 0", "line 1", "line 2", "… 45 more lines", "line 48", "line 49"]);
});
