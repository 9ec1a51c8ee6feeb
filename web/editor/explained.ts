// What makes an editor of IR answer questions: hints, a click for a history, and a mark on the lines of that history.

import { Compartment, type Extension, Prec } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import { pickingOf } from "../accesses/state";
import type { Spot } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { followingOf, type Marked } from "../following";
import { follows } from "./base";
import { hints } from "./hints";

/** Gives the engine's name for a place in the editor, or undefined while the editor is ahead of the last result. */
export type SpotOf = (line: number, column: number) => Spot | undefined;

export function explained(experiment: Experiment, spotOf: SpotOf, marked: ReadonlySignal<Marked>): Extension {
  const spotAt = ({ state }: EditorView, position: number) => {
    const line = state.doc.lineAt(position);
    return spotOf(line.number - 1, position - line.from);
  };
  const hintAt = async (view: EditorView, position: number) => {
    const spot = spotAt(view, position);
    const start = view.state.doc.lineAt(position).from;
    const hint = spot && (await experiment.askAboutResult("hint", spot));
    return hint ? { ...hint, from: start + hint.from, to: start + hint.to } : null;
  };
  return [hints(hintAt), opensHistory(experiment, spotAt), marks(marked)];
}

/** Explains the IR that the user gave. */
export function explainedInput(experiment: Experiment): Extension {
  const spotOf: SpotOf = (line, column) => (experiment.wait.value ? undefined : { step: 0, mode: "", line, column });
  return explained(experiment, spotOf, followingOf(experiment).inInput);
}

function opensHistory(experiment: Experiment, spotAt: (view: EditorView, at: number) => Spot | undefined): Extension {
  const openAt = async (spot: Spot, opener?: HTMLElement) => {
    // While one access is being compared, a click on another picks that.
    if (!(await pickingOf(experiment).chooseAt(spot))) followingOf(experiment).open(spot, opener);
  };
  const open = (view: EditorView, position: number, opener?: HTMLElement) => {
    const spot = spotAt(view, position);
    if (spot) void openAt(spot, opener);
    return true;
  };
  const openAtCaret = (view: EditorView) => open(view, view.state.selection.main.head, view.contentDOM);
  const onClick = (event: MouseEvent, view: EditorView) => {
    // A drag or a double click selects text, and asks for nothing. After a tap, the caret has not moved yet.
    if (view.state.selection.main.empty) open(view, view.posAtCoords({ x: event.clientX, y: event.clientY }, false));
  };
  return [
    EditorView.domEventObservers({ click: onClick }),
    Prec.high(
      keymap.of([
        { key: "Mod-Enter", run: openAtCaret },
        { key: "Enter", run: (view) => view.state.readOnly && openAtCaret(view) },
      ]),
    ),
  ];
}

const followedLine = Decoration.line({ class: "followed" });

function marks(marked: ReadonlySignal<Marked>): Extension {
  const compartment = new Compartment();
  let isEmpty = true;
  const show = (view: EditorView, { lines, reveal }: Marked) => {
    if (isEmpty && lines.length === 0) return;
    isEmpty = lines.length === 0;
    const { doc } = view.state;
    const starts = lines.filter((line) => line < doc.lines).map((line) => doc.line(line + 1).from);
    const ranges = starts.map((start) => followedLine.range(start));
    const set = Decoration.set(ranges, true);
    // Computed, so that the marks go at once when the text changes under them.
    const effects = [
      compartment.reconfigure(
        EditorView.decorations.compute(["doc"], (state) => (state.doc === doc ? set : Decoration.none)),
      ),
    ];
    if (reveal && starts[0] !== undefined) {
      // Not scrollIntoView, which on a phone would scroll the page away from the history too.
      const { top } = view.lineBlockAt(starts[0]);
      view.scrollDOM.scrollTop = top - view.scrollDOM.clientHeight / 3;
    }
    view.dispatch({ effects });
  };
  return [compartment.of([]), follows(marked, show)];
}
