// Shows in the source what went wrong in the call that the Run tab made.

import { Compartment, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { computed } from "@preact/signals";
import { follows } from "../editor/base";
import type { Behaviour } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { RunState } from "./state";

class Message extends WidgetType {
  readonly #text: string;

  constructor(text: string) {
    super();
    this.#text = text;
  }

  toDOM() {
    return Object.assign(document.createElement("div"), { className: "run-message", textContent: this.#text });
  }
}

/** The sentences for each line. A bad value is explained where it came about, and a stop where it happened. */
function messagesOf({ ending, stopped, stack, origin, originNote, reader, plain }: Behaviour) {
  const [stop, cause] = [stopped ? stack?.[0]?.sourceLine : undefined, reader?.sourceLine ?? origin?.sourceLine];
  const isAboutValue = !stopped || /poison|undef\b/.test(ending);
  const messages = new Map<number, string>();
  const add = (line: number | undefined, text: string | undefined) => {
    if (line && text) messages.set(line, `${messages.get(line) ?? ""} ${text}`.trim());
  };
  add(stop, `${ending}.`);
  add(isAboutValue ? (cause ?? stop) : stop, plain ?? originNote);
  return messages;
}

function decorate(source: Text, messages: Map<number, string>) {
  const marks = [...messages]
    .filter(([line]) => line <= source.lines)
    .flatMap(([line, text]) => [
      Decoration.line({ class: "run-line" }).range(source.line(line).from),
      Decoration.widget({ widget: new Message(text), block: true, side: 1 }).range(source.line(line).to),
    ]);
  return Decoration.set(marks, true);
}

export function runMarks(experiment: Experiment): Extension {
  const behaviour = computed(() => {
    const isShown = /^run(\/|$)/.test(experiment.tab.value) && experiment.source.isCurrent.value;
    return isShown && !experiment.wait.value ? RunState.of(experiment).trial.value?.before : undefined;
  });
  const marks = new Compartment();
  return [
    marks.of([]),
    follows(behaviour, (view, shown) => {
      const messages = shown ? messagesOf(shown) : new Map();
      const decorations = EditorView.decorations.compute(["doc"], ({ doc }) => decorate(doc, messages));
      view.dispatch({ effects: marks.reconfigure(decorations) });
    }),
  ];
}
