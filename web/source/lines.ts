// Linked lines, as an editor of source has them.

import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Experiment } from "../experiment";
import { lighting, lineStartUnder } from "./lighting";
import { linkingOf } from "./linking";
import { notes } from "./notes";

/** Lights the line that is pointed at, here or in the IR, shows remarks at their lines, and opens a line's history. */
export function linkedLines(experiment: Experiment): Extension {
  const linking = linkingOf(experiment);
  const openAtCaret = ({ state, contentDOM }: EditorView) => {
    linking.open(state.doc.lineAt(state.selection.main.head).number, contentDOM);
    return true;
  };
  const click = (event: MouseEvent, view: EditorView) => {
    // A drag or a double click selects text, and asks for nothing.
    if (!view.state.selection.main.empty || lineStartUnder(view, event) === undefined) return;
    const position = view.posAtCoords({ x: event.clientX, y: event.clientY }, false);
    // After a tap the editor has not yet heard of the new caret, and would put the old one back when it lights the line.
    view.dispatch({ selection: { anchor: position } });
    linking.open(view.state.doc.lineAt(position).number);
  };
  return [
    lighting(experiment),
    Prec.low(notes(linking)), // Its signs come after the numbers.
    EditorView.domEventObservers({ click }),
    Prec.high(
      keymap.of([
        { key: "Mod-Enter", run: openAtCaret },
        { key: "Enter", run: (view) => view.state.readOnly && openAtCaret(view) },
      ]),
    ),
  ];
}
