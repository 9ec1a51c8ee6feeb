// The two editors that the user types in, each bound to a signal and to the fault in its text.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, type Extension, Prec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder, ViewPlugin } from "@codemirror/view";
import type { ReadonlySignal, Signal } from "@preact/signals";
import type { Experiment, FaultIn } from "../experiment";
import { litInput } from "../source/lighting";
import { base, follows, replacement } from "./base";
import { llvm } from "./llvm";

export function irEditor(
  experiment: Experiment,
  more: Extension = [],
  label = "IR",
  prompt = "Paste what clang -S -emit-llvm or rustc --emit=llvm-ir gave you.",
): EditorView {
  return boundEditor(experiment, experiment.ir, experiment.irFault, [
    more,
    base(label),
    llvm,
    litInput(experiment),
    follows(experiment.openings, (view) => experiment.source.isShown.peek() && scrollToFirstFunction(view)),
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    keymap.of(searchKeymap),
    placeholder(prompt),
  ]);
}

/** Below a source there is little room, and clang's preamble would fill it. */
function scrollToFirstFunction(view: EditorView) {
  view.requestMeasure({
    read: () => view.lineBlockAt(Math.max(view.state.doc.toString().search(/^define /m), 0)).top,
    // Not scrollIntoView, which would scroll the page too.
    write: (top) => view.scrollDOM.scrollTo(0, top && top + view.documentPadding.top),
  });
}

export function pipelineEditor(experiment: Experiment, more: Extension = [], label = "Pipeline"): EditorView {
  return boundEditor(experiment, experiment.passes, experiment.pipelineFault, [
    more,
    base(label),
    bracketMatching({ brackets: "()<>" }),
    EditorView.lineWrapping,
    placeholder("Passes, as for opt -passes=…"),
    autocompletion({
      override: [(context) => complete(experiment, context)],
      icons: false,
      activateOnTypingDelay: 20,
      optionClass: (option) => option.type ?? "",
      addToOptions: [{ position: 70, render: (option) => summaryOf(option) }],
    }),
    // The list scrolls, so assistive tools must be able to focus it.
    EditorView.updateListener.of(({ view }) => view.dom.querySelector("[role=listbox]")?.setAttribute("tabindex", "0")),
    // The result follows the typing, so Enter has nothing to do but accept a completion.
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Enter", run: () => true, shift: () => true },
      ]),
    ),
  ]);
}

/** Calls back when input has taken the place of all the text, or nearly all. Typing a character never does. */
export function onWholePaste(pasted: () => void): Extension {
  return EditorView.updateListener.of(({ transactions, changes, startState, state }) => {
    if (!transactions.some((each) => each.isUserEvent("input"))) return;
    let inserted = 0;
    changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
      inserted += to - from;
    });
    const { from, to } = startState.selection.main;
    const isWhole = to - from === startState.doc.length || inserted > 0.9 * state.doc.length;
    // Later, because the text's signal is set by another listener.
    if (inserted > 1 && isWhole) queueMicrotask(pasted);
  });
}

/** Puts the cursor on a fault. */
export function reveal(view: EditorView, fault: FaultIn) {
  const anchor = Math.min(fault.from, view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

type Underlined = FaultIn & { severity?: "error" | "warning" };

/** An editor of a text, with its fault or faults underlined. */
export function boundEditor(
  { openings }: Experiment,
  text: Signal<string>,
  fault: ReadonlySignal<Underlined | Underlined[] | undefined>,
  extensions: Extension,
): EditorView {
  let shown = "";
  const unbind = () => {
    stopText();
    stopFault();
  };
  const view = new EditorView({
    extensions: [
      ViewPlugin.define(() => ({ destroy: unbind })),
      extensions,
      historyUntil(openings),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        // Written back even when the change came from the signal, as line ends are normalized.
        shown = update.state.doc.toString();
        text.value = shown;
      }),
    ],
  });
  const stopText = text.subscribe((value) => {
    if (value !== shown) view.dispatch({ changes: replacement(shown, value.replace(/\r\n?/g, "\n")) });
  });
  const stopFault = fault.subscribe((found) => {
    const diagnostics = [found ?? []].flat().filter(({ source, line }) => source === shown && line > 0);
    view.dispatch(
      setDiagnostics(
        view.state,
        diagnostics.map(({ from, to, message, severity = "error" }) => ({ from, to, message, severity })),
      ),
    );
  });
  return view;
}

/** An undo history that starts afresh when a signal changes, so that Undo never leads into another experiment. */
function historyUntil(changes: ReadonlySignal<unknown>): Extension {
  const holder = new Compartment();
  const restart = (view: EditorView) => {
    view.dispatch({ effects: holder.reconfigure([]) });
    view.dispatch({ effects: holder.reconfigure(history()) });
  };
  return [holder.of(history()), follows(changes, restart)];
}

async function complete(experiment: Experiment, context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[-\w<;(,]/)) return null;
  // A failed engine is already reported beside the result.
  const found = await experiment.complete(context.state.doc.toString(), context.pos).catch(() => null);
  // A list that opened after the focus had left would stay open.
  if (!found?.options || !context.view?.hasFocus) return null;
  return {
    from: found.from,
    to: found.to,
    filter: false,
    options: found.options.map(({ text, detail, summary, skipped }) => ({
      label: text,
      detail: skipped ? `${detail}, skipped` : detail,
      type: skipped ? "skipped" : "",
      summary,
    })),
  };
}

function summaryOf({ summary }: { label: string; summary?: string }): Node | null {
  if (!summary) return null;
  return Object.assign(document.createElement("span"), {
    className: "summary",
    textContent: summary.replaceAll("`", ""),
  });
}
