// The read-only editor that shows the IR after a step, or the step's diff.

import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, RangeSetBuilder, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";
import type { Experiment } from "../experiment";
import { base, replacement } from "./base";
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
  ">": new Mark("moved", "↕"),
  ".": new Mark("folded", "⋯"),
};

export function outputEditor(experiment: Experiment): EditorView {
  const margin = new Compartment();
  const editor = new EditorView({
    extensions: [
      base("Result"),
      llvm,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      highlightSelectionMatches(),
      keymap.of(searchKeymap),
      margin.of([]),
    ],
  });
  let subject = "";
  experiment.view.subscribe((view) => {
    if (!view) return;
    const changes = editor.state.changes(replacement(editor.state.doc.toString(), view.text));
    const doc = changes.apply(editor.state.doc);
    const effects = [margin.reconfigure(view.marks ? diffMargin(doc, view.marks) : lineNumbers())];
    // The scroll stays while the user types, and starts afresh for another step or mode.
    const previous = subject;
    subject = `${view.step} ${view.mode}`;
    if (subject !== previous) editor.scrollDOM.scrollTo(0, 0);
    editor.dispatch({ changes, effects });
  });
  return editor;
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
