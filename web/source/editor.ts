// The editor of an experiment's C or C++, with the compiler's errors and warnings in place.

import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { c, cpp } from "@codemirror/legacy-modes/mode/clike";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { type EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { base, follows } from "../editor/base";
import { boundEditor } from "../editor/input";
import type { Experiment } from "../experiment";
import { linkedLines } from "./lines";
import type { Language } from "./state";

const modes: Record<Language, Extension> = { c: StreamLanguage.define(c), "c++": StreamLanguage.define(cpp) };

interface Options {
  readOnly?: boolean;
  more?: Extension;
}

export function sourceEditor(experiment: Experiment, { readOnly = false, more = [] }: Options = {}): EditorView {
  const { text, faults, language } = experiment.source;
  const mode = new Compartment();
  return boundEditor(experiment, text, faults, [
    more,
    base("Source"),
    mode.of(modes[language.peek()]),
    follows(language, (view, chosen) => view.dispatch({ effects: mode.reconfigure(modes[chosen]) })),
    EditorState.readOnly.of(readOnly),
    lineNumbers(),
    linkedLines(experiment),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    bracketMatching(),
    indentOnInput(),
    keymap.of(searchKeymap),
    placeholder("Type a function, such as int twice(int x) { return x + x; }"),
  ]);
}
