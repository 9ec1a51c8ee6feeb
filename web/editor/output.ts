// The read-only editor that shows the IR after a step, or a diff.

import { standardKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, RangeSetBuilder, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { computed, type ReadonlySignal } from "@preact/signals";
import type { Span } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { litView } from "../source/lighting";
import { base, follows, replacement } from "./base";
import type { Listing } from "./listing";
import { llvm } from "./llvm";

/** A kind of line in a diff. It has a sign as well as a colour. */
class Mark extends GutterMarker {
  readonly line: Decoration;
  readonly #sign: string;

  constructor(kind: string, sign: string) {
    super();
    this.elementClass = `diff-${kind}`;
    this.line = Decoration.line({ class: this.elementClass });
    this.#sign = sign;
  }

  override toDOM() {
    return document.createTextNode(this.#sign);
  }
}

const kinds: Record<string, Mark> = {
  "+": new Mark("added", "+"),
  "-": new Mark("removed", "−"),
  "<": new Mark("left", "←"),
  ">": new Mark("moved", "→"),
  ".": new Mark("folded", "⋯"),
};

/** Blank rows that face lines which only the other side has. */
class Gap extends WidgetType {
  constructor(readonly rows: number) {
    super();
  }

  override eq(other: Gap) {
    return other.rows === this.rows;
  }

  override get estimatedHeight() {
    return this.rows * 21;
  }

  override toDOM() {
    const gap = Object.assign(document.createElement("div"), { className: "diff-gap" });
    gap.style.height = `${this.rows}lh`;
    return gap;
  }
}

/** One for every text, or each would draw its margin anew. */
const numbers = lineNumbers();

/** Shows an experiment's view as it is, or a stand-in until there is one. */
export function outputEditor(experiment: Experiment, standIn: ReadonlySignal<Listing | undefined>): EditorView {
  const { view } = experiment;
  return listingEditor(
    "Result",
    computed(() => (view.value ? { ...view.value, subject: `${view.value.step} ${view.value.mode}` } : standIn.value)),
    litView(experiment, () => ({ view: view.value })),
  );
}

export function listingEditor(
  label: string,
  listing: ReadonlySignal<Listing | undefined>,
  more: Extension = [],
): EditorView {
  const dressing = new Compartment();
  let subject: string | undefined;
  const show = (editor: EditorView, shown: Listing = { text: "" }) => {
    const changes = editor.state.changes(replacement(editor.state.doc.toString(), shown.text));
    const doc = changes.apply(editor.state.doc);
    const margin = shown.marks ? diffMargin(doc, shown.marks) : numbers;
    const effects = dressing.reconfigure([margin, changed(doc, shown), outOfSight(doc, shown), gaps(doc, shown)]);
    if (subject !== shown.subject) editor.scrollDOM.scrollTo(0, 0);
    subject = shown.subject;
    editor.dispatch({ changes, effects });
  };
  return new EditorView({
    extensions: [
      follows(listing, show),
      more,
      base(label),
      llvm,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      highlightSelectionMatches(),
      keymap.of([...searchKeymap, ...standardKeymap]),
      dressing.of([]),
    ],
  });
}

function diffMargin(doc: Text, marks: string): Extension {
  const lines = new RangeSetBuilder<Decoration>();
  const signs = new RangeSetBuilder<GutterMarker>();
  for (let i = 0; i < marks.length; i++) {
    const mark = kinds[marks.charAt(i)];
    if (!mark) continue;
    const { from } = doc.line(i + 1);
    lines.add(from, from, mark.line);
    signs.add(from, from, mark);
  }
  const markers = signs.finish();
  return [EditorView.decorations.of(lines.finish()), gutter({ class: "diff-signs", markers: () => markers })];
}

function offsets(doc: Text, { line, from, to }: Span): [number, number] {
  const start = doc.line(line + 1).from;
  return [start + from, start + to];
}

const change = Decoration.mark({ tagName: "mark", class: "diff-change" });

function changed(doc: Text, { changes = [] }: Listing): Extension {
  const marks = changes.map((span) => change.range(...offsets(doc, span)));
  return EditorView.outerDecorations.of(Decoration.set(marks, true));
}

const hiddenWords = Decoration.replace({});
const hiddenLines = Decoration.replace({ block: true });

function outOfSight(doc: Text, { hidden = [] }: Listing): Extension {
  const runs: { from: number; to: number; isLines: boolean }[] = [];
  for (const span of hidden) {
    const [from, to] = offsets(doc, span);
    const isLines = span.from === 0;
    const last = runs.at(-1);
    if (last?.isLines === isLines && last.to + (isLines ? 1 : 0) === from) last.to = to;
    else runs.push({ from, to, isLines });
  }
  const set = Decoration.set(
    runs.map(({ from, to, isLines }) => (isLines ? hiddenLines : hiddenWords).range(from, to)),
  );
  // A selection that seems to reach the end of a line takes the hidden end of that line too.
  const withHiddenEnd = (text: string, { selection: { main } }: EditorState) => {
    const end = runs.find(({ from, to, isLines }) => !isLines && from === main.to && to === doc.lineAt(from).to);
    return end && !main.empty ? text + doc.sliceString(end.from, end.to) : text;
  };
  return [
    EditorView.decorations.of(set),
    EditorView.atomicRanges.of(() => set),
    EditorView.clipboardOutputFilter.of(withHiddenEnd),
  ];
}

function gaps(doc: Text, listing: Listing): Extension {
  const widgets = [...(listing.gaps ?? [])]
    .filter(([line]) => line < doc.lines)
    .map(([line, rows]) =>
      Decoration.widget({ widget: new Gap(rows), block: true, side: -1 }).range(doc.line(line + 1).from),
    );
  return EditorView.decorations.of(Decoration.set(widgets, true));
}
