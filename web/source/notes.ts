// Remarks at their line of source. Each line that has any gets a sign in the margin, and a miss that matters is also
// written in the room to its right. Neither is a part of the text: a line's history has the same for the keyboard.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter, type LayerMarker, layer } from "@codemirror/view";
import { computed } from "@preact/signals";
import { follows } from "../editor/base";
import type { LineNote } from "../engine/protocol";
import type { Linking } from "./linking";

export function notes(linking: Linking): Extension {
  const open = ({ line, leading }: LineNote) => {
    linking.open(line);
    linking.select(leading.step, leading.function);
  };
  const show = (view: EditorView, all: LineNote[] = []) => {
    const { doc } = view.state;
    const placed = all.filter(({ line }) => line <= doc.lines);
    const set = RangeSet.of(placed.map((note) => new Sign(note, () => open(note)).range(doc.line(note.line).from)));
    view.dispatch({ effects: setSigns.of(set) });
  };
  return [
    signs,
    gutter({ class: "line-signs", markers: ({ state }) => state.field(signs) }),
    layer({
      above: true,
      markers: captionsIn,
      update: ({ state, startState, viewportChanged }) =>
        viewportChanged || state.field(signs) !== startState.field(signs),
    }),
    follows(
      computed(() => linking.input.value?.notes),
      show,
    ),
  ];
}

const setSigns = StateEffect.define<RangeSet<Sign>>();

const signs = StateField.define<RangeSet<Sign>>({
  create: () => RangeSet.empty,
  update: (old, { effects, docChanged }) =>
    effects.find((each) => each.is(setSigns))?.value ?? (docChanged ? RangeSet.empty : old),
});

class Sign extends GutterMarker {
  constructor(
    readonly note: LineNote,
    readonly open: () => void,
  ) {
    super();
  }

  override toDOM() {
    const { leading, isTelling } = this.note;
    return this.element(isTelling ? "missed" : "routine", leading.missed ? "!" : "✓");
  }

  /** Makes something that tells of the note when it is pointed at, and opens it when it is clicked. */
  element(className: string, ...content: (string | Node)[]): HTMLElement {
    const { pass, text, missed } = this.note.leading;
    const others = this.note.count - 1;
    const title = `${pass}${missed ? " missed" : ""}: ${text}${others ? `\nand ${others} more` : ""}`;
    const element = Object.assign(document.createElement("div"), { className, title, onclick: this.open });
    element.append(...content);
    return element;
  }
}

/** In characters: the room that is left for a click at the end of a line, and the least that is worth writing in. */
const gap = 3;
const leastWidth = 8;

function captionsIn(view: EditorView): Caption[] {
  const { scrollDOM, defaultCharacterWidth: character } = view;
  const frame = scrollDOM.getBoundingClientRect();
  const captions: Caption[] = [];
  view.state.field(signs).between(view.viewport.from, view.viewport.to, (from, _, sign) => {
    const end = sign.note.isTelling && view.coordsAtPos(view.state.doc.lineAt(from).to);
    if (!end) return;
    const left = end.right - frame.left + scrollDOM.scrollLeft + gap * character;
    const middle = (end.top + end.bottom) / 2 - frame.top + scrollDOM.scrollTop;
    const width = scrollDOM.clientWidth - left;
    if (width >= leastWidth * character) captions.push(new Caption(sign, left, middle, width));
  });
  return captions;
}

class Caption implements LayerMarker {
  constructor(
    readonly sign: Sign,
    readonly left: number,
    readonly top: number,
    readonly width: number,
  ) {}

  eq({ sign, left, top, width }: Caption) {
    return sign === this.sign && left === this.left && top === this.top && width === this.width;
  }

  draw() {
    const { pass, text } = this.sign.note.leading;
    const room = Object.assign(document.createElement("div"), { className: "line-caption" });
    Object.assign(room.style, { left: `${this.left}px`, top: `${this.top}px`, width: `${this.width}px` });
    const name = Object.assign(document.createElement("b"), { textContent: pass });
    room.append(this.sign.element("missed", name, ` ${text}`));
    return room;
  }
}
