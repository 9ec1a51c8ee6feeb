// What the present slide talks about. Each editor scrolls to that, and sets its type so that as much as can fits.

import type { Extension, Text } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { functionsIn } from "../draft";
import type { Experiment } from "../experiment";
import { linkingOf } from "../source/linking";

export interface Spot {
  /** Tells two slides apart that talk about the same. */
  slide: string;
  /** Such as "@f". Without it, all functions. */
  function: string | undefined;
  /** Texts to have in sight in the IR before the step, and in that after it. The first matter most. */
  given: string[];
  made: string[];
}

/** It is set only while the page is presenting. */
export const spotlight = signal<Spot | undefined>(undefined);

/** An edit that leaves the spot as it is must scroll nothing. */
export function aim(spot: Spot | undefined) {
  if (JSON.stringify(spot) !== JSON.stringify(spotlight.peek())) spotlight.value = spot;
}

/** Some lines, from 1, with those that matter most. */
interface Passage {
  first: number;
  last: number;
  keys: number[];
}

export function spotlit(side: "given" | "made"): Extension {
  return showing((spot) => (doc) => passageIn(doc.toJSON(), spot.function, spot[side]));
}

export function spotlitSource(experiment: Experiment): Extension {
  return showing((spot) => {
    const sources = linkingOf(experiment).input.value?.sources ?? [];
    const { first, last } = passageIn(experiment.ir.peek().split("\n"), spot.function, []);
    const lines = spot.function ? sources.slice(first - 1, last).filter(Boolean) : [];
    return (doc) => {
      if (lines.length === 0) return { first: 1, last: doc.lines, keys: [] };
      lines.sort((a, b) => a - b);
      // The head of a function and its last brace may have no instruction.
      return { first: Math.max((lines[0] ?? 1) - 1, 1), last: (lines.at(-1) ?? 1) + 1, keys: [] };
    };
  });
}

function passageIn(lines: string[], name: string | undefined, phrases: string[]): Passage {
  const defines = lines.flatMap((line, i) => functionsIn(line).map((defined) => ({ defined, i })));
  const own = defines.find(({ defined }) => defined === name);
  const start = (own ?? defines[0])?.i ?? 0;
  const isEnd = (line: string, i: number) => i >= start && line.startsWith("}");
  const end = own ? lines.findIndex(isEnd) : lines.findLastIndex(isEnd);
  const keys = phrases.flatMap((phrase) => {
    const inside = lines.findIndex((line, i) => i >= start && line.includes(phrase));
    const found = inside >= 0 ? inside : lines.findIndex((line) => line.includes(phrase));
    return found >= 0 ? [found + 1] : [];
  });
  return { first: Math.min(start + 1, ...keys), last: end >= 0 ? end + 1 : lines.length, keys };
}

/** `finder` may read signals, and gives a way to find the passage in the editor's text. */
function showing(finder: (spot: Spot) => (doc: Text) => Passage): Extension {
  return ViewPlugin.define((view) => {
    let find: ((doc: Text) => Passage) | undefined;
    let frame = 0;
    const showSoon = () => {
      cancelAnimationFrame(frame);
      if (!find) return;
      frame = requestAnimationFrame(() => {
        const passage = find?.(view.state.doc);
        if (!passage) return;
        setType(view, passage);
        frame = requestAnimationFrame(() => scrollTo(view, passage)); // once the editor has measured the new type
      });
    };
    const stop = effect(() => {
      find = spotlight.value && finder(spotlight.value);
      showSoon();
    });
    const observer = new ResizeObserver(() => view.hasFocus || showSoon());
    observer.observe(view.scrollDOM);
    return {
      update: ({ docChanged, state }) => docChanged && state.readOnly && showSoon(),
      destroy() {
        stop();
        observer.disconnect();
        cancelAnimationFrame(frame);
      },
    };
  });
}

/** style/presenting.css works the size out from these. */
function setType(view: EditorView, { first, last }: Passage) {
  const lines = view.state.doc.toJSON().slice(first - 1, last);
  const columns = lines.reduce((most, line) => Math.max(most, line.replace(/ +;.*/, "").length), 1);
  const pane = view.dom.closest<HTMLElement>(".pane");
  pane?.style.setProperty("--rows", String(lines.length));
  pane?.style.setProperty("--columns", String(columns));
  view.requestMeasure();
}

/** Starts at the passage's first line, and goes only as far down as it takes to show the keys that fit. */
function scrollTo(view: EditorView, { first, keys }: Passage) {
  const { doc } = view.state;
  const block = (line: number) => view.lineBlockAt(doc.line(Math.min(line, doc.lines)).from);
  const room = view.scrollDOM.clientHeight - 2 * view.defaultLineHeight;
  let [top, highest] = [block(first).top, Infinity];
  for (const key of keys.map(block)) {
    const needed = Math.max(top, key.bottom - room);
    if (needed <= Math.min(highest, key.top)) [top, highest] = [needed, Math.min(highest, key.top)];
  }
  view.scrollDOM.scrollTo(0, top > 0 ? top + view.documentPadding.top : 0);
}
