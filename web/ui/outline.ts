// The shape of the pass tree: which steps a filter lets through, which are visible, and where a key leads from one.

import type { Result, Step } from "../engine/protocol";
import type { Finding } from "../look";

/** A visible step, or a line under one that tells of its analyses. */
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
  /** Set in a line about analyses, which cannot be selected. */
  event?: AnalysisEvent;
}

export const analysisEvents = ["reused", "computed", "kept", "dropped"] as const;
type AnalysisEvent = (typeof analysisEvents)[number];

export interface Filter {
  /** Each must be a part of the name of a step's pass, or of one of its functions. */
  words: Word[];
  /** The indices of the chosen function among the result's. A pass may make one anew under its old name. */
  only: number[] | undefined;
  changedOnly: boolean;
}

interface Word {
  text: string;
  namesPass: boolean;
  /** The indices of the functions whose names have it. */
  about: Set<number>;
}

/** A tree of more steps than this starts with only what changed. */
const smallTree = 60;

export function filterOf({ search = "", function: chosen, changedOnly }: Finding, result: Result | undefined): Filter {
  const { steps = [], functions = [] } = result ?? {};
  const indicesOf = (isWanted: (name: string) => boolean) =>
    functions.flatMap((name, i) => (isWanted(name) ? [i] : []));
  const words = (search.toLowerCase().match(/\S+/g) ?? []).map((text) => ({
    text,
    namesPass: steps.some((step) => hasWord(step.name, text)),
    about: new Set(indicesOf((name) => hasWord(name, text))),
  }));
  const namesakes = indicesOf((name) => name === chosen);
  const only = namesakes.length > 0 ? namesakes : undefined;
  const filter = { words, only, changedOnly: true };
  // Someone who looks for a pass wants to see it even where it did nothing.
  changedOnly ??=
    steps.length > smallTree &&
    !words.some(({ namesPass }) => namesPass) &&
    steps.some((step) => step.changed && matches(step, filter));
  return { ...filter, changedOnly };
}

function hasWord(name: string, word: string): boolean {
  return name.toLowerCase().includes(word);
}

export function isOff(step: Step): boolean {
  return step.skipped === "switched off";
}

/** A step that is off counts, or switching it off would hide the way to switch it on. */
export function isEventful(step: Step): boolean {
  return Boolean(step.changed || step.failed) || isOff(step);
}

export function matches(step: Step, { words, only, changedOnly }: Filter): boolean {
  const functions = step.about ?? [];
  return (
    (!changedOnly || isEventful(step)) &&
    (!only || only.some((index) => functions.includes(index))) &&
    words.every(({ text, about }) => hasWord(step.name, text) || functions.some((index) => about.has(index)))
  );
}

/** Marks the root, the chosen steps, and all that hold one. */
export function withHolders(steps: Step[], chosen: (step: Step) => boolean): boolean[] {
  const marks = new Array<boolean>(steps.length);
  // Going backwards, the first step that is shallower than a marked one holds it.
  let depth = 0;
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index] as Step;
    marks[index] = index === 0 || step.depth < depth || chosen(step);
    if (marks[index]) depth = step.depth;
  }
  return marks;
}

/** Lists the steps that hold a step, innermost first. */
export function holdersOf(steps: Step[], index: number): number[] {
  const holders: number[] = [];
  for (let depth = steps[index]?.depth ?? 0; depth > 0; index--) {
    if ((steps[index] as Step).depth < depth) {
      holders.push(index);
      depth--;
    }
  }
  return holders;
}

/** Lists the passes that changed the IR, without their managers. */
export function changesIn(steps: Step[]): number[] {
  return steps.flatMap((step, index) => (index > 0 && step.changed && !isGroup(steps, index) ? [index] : []));
}

function isGroup(steps: Step[], index: number): boolean {
  return (steps[index + 1]?.depth ?? 0) > (steps[index]?.depth ?? 0);
}

/** Lists the steps that are let through and are not inside a collapsed one. */
export function visibleRows(steps: Step[], letThrough: boolean[], isExpanded: (index: number) => boolean): Row[] {
  const rows: Row[] = [];
  const path: Row[] = [];
  // What a manager does to the cache comes after its passes, so a step's analyses follow all that it holds.
  const closeTo = (depth: number) => {
    while (path.length > depth) {
      const row = path.pop() as Row;
      for (const event of analysisEvents) if (row.step.analyses?.[event]) rows.push({ ...row, event });
    }
  };
  for (const [index, step] of steps.entries()) {
    if (!letThrough[index]) continue;
    closeTo(step.depth);
    const parent = path.at(-1);
    if (parent && !parent.expanded) continue;
    const position = parent ? ++parent.children : 1;
    const expanded = isGroup(steps, index) ? isExpanded(index) : undefined;
    const row = { step, index, parent, position, children: 0, expanded };
    rows.push(row);
    path.push(row);
  }
  closeTo(0);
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
