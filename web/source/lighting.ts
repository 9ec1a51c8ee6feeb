// What an editor does to take part in linked lines: it tells where the reader points, and lights its share of a line.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { computed, type ReadonlySignal } from "@preact/signals";
import { follows } from "../editor/base";
import type { Query } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { followingOf } from "../following";
import { linkingOf } from "./linking";

/** The line of source for each line of an editor, or 0. */
type Sources = ReadonlySignal<number[] | undefined>;

/** For an editor of the experiment's IR. */
export function litInput(experiment: Experiment): Extension {
  return lighting(
    experiment,
    computed(() => linkingOf(experiment).input.value?.sources),
  );
}

/** For an editor of a view. `lines` says which lines of the view it has, if not all. */
export function litView(
  experiment: Experiment,
  shown: () => { view: Partial<Query> | undefined; lines?: number[] },
): Extension {
  const sources = computed(() => {
    const { view, lines } = shown();
    const all = view && linkingOf(experiment).sourcesOf(view);
    return all && lines ? lines.map((line) => all[line] ?? 0) : all;
  });
  return lighting(experiment, sources);
}

/** Without `sources`, it is for the source itself. */
export function lighting(experiment: Experiment, sources?: Sources): Extension {
  const linking = linkingOf(experiment);
  const isInSource = !sources;
  const sourceAt = ({ state }: EditorView, position: number) => {
    const { number } = state.doc.lineAt(position);
    return sources ? sources.peek()?.[number - 1] : number;
  };
  const hold = (view: EditorView) => linking.point("held", sourceAt(view, view.state.selection.main.head), isInSource);
  const reports = [
    EditorView.domEventObservers({
      pointermove: (event, view) => {
        const position = event.pointerType === "touch" ? undefined : lineStartUnder(view, event);
        linking.point("pointed", position === undefined ? 0 : sourceAt(view, position), isInSource);
      },
      pointerleave: () => linking.point("pointed"),
      blur: () => linking.point("held"),
    }),
    EditorView.updateListener.of(({ view, selectionSet }) => {
      if (!selectionSet || !view.hasFocus) return;
      linking.point("pointed"); // The keyboard wins over a mouse that rests.
      hold(view);
    }),
  ];

  const lit = computed<Lit>(() => {
    const pointing = linking.lit.value;
    if (!pointing) return unlit;
    const lines = sources?.value?.flatMap((source, i) => (source === pointing.line ? [i + 1] : [])) ?? [];
    if (isInSource) return { lines: [pointing.line], reveal: !pointing.isInSource };
    // An instruction's history scrolls the IR to that instruction.
    return { lines, reveal: pointing.isInSource && !followingOf(experiment).history.peek() };
  });
  return [reports, litLines, follows(lit, (view, { lines }) => light(view, lines)), revealing(lit)];
}

/** It gives undefined above the first line and below the last. */
export function lineStartUnder(view: EditorView, { clientY }: MouseEvent): number | undefined {
  const height = clientY - view.documentTop;
  const { from, top, bottom } = view.lineBlockAtHeight(height);
  if (height < top || height > bottom) return undefined;
  // A block may begin with lines that are hidden.
  return view.posAtCoords({ x: view.contentDOM.getBoundingClientRect().left + 1, y: clientY }) ?? from;
}

interface Lit {
  /** Counted from 1. */
  lines: number[];
  /** Whether to scroll to them, if none is in sight. */
  reveal?: boolean;
}

const unlit: Lit = { lines: [] };
const litLine = Decoration.line({ class: "lit" });
const setLit = StateEffect.define<DecorationSet>();

const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, docChanged }) =>
    effects.find((each) => each.is(setLit))?.value ?? (docChanged ? Decoration.none : old),
  provide: (field) => EditorView.decorations.from(field),
});

function startsOf({ state: { doc } }: EditorView, lines: number[]): number[] {
  return lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
}

function light(view: EditorView, lines: number[]) {
  if (lines.length === 0 && view.state.field(litLines).size === 0) return;
  view.dispatch({ effects: setLit.of(Decoration.set(startsOf(view, lines).map((start) => litLine.range(start)))) });
}

/** Milliseconds. A mouse that only crosses some lines moves nothing. */
const pauseBeforeScrolling = 250;

function revealing(lit: ReadonlySignal<Lit>): Extension {
  return ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = lit.subscribe(({ lines, reveal }) => {
      clearTimeout(timer);
      if (reveal) timer = setTimeout(() => scrollToAny(view, lines), pauseBeforeScrolling);
    });
    const destroy = () => {
      clearTimeout(timer);
      stop();
    };
    return { destroy };
  });
}

function scrollToAny(view: EditorView, lines: number[]) {
  const { scrollTop, clientHeight } = view.scrollDOM;
  // A line that is lit alone is often just its variable's alloca, far from the rest.
  const together = lines.filter((line, i) => lines[i - 1] === line - 1 || lines[i + 1] === line + 1);
  const blocks = startsOf(view, together.length > 0 ? together : lines).map((start) => view.lineBlockAt(start));
  const isInSight = blocks.some(({ top, bottom }) => top >= scrollTop && bottom <= scrollTop + clientHeight);
  // Not scrollIntoView, which would scroll the page too.
  if (blocks[0] && !isInSight) view.scrollDOM.scrollTop = blocks[0].top - clientHeight / 3;
}
