// A card that explains the word under the pointer, or at the cursor on Ctrl+I.

import { type Extension, Prec } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
  tooltips,
} from "@codemirror/view";
import { render } from "preact";
import type { Hint } from "../engine/explain";
import type { Experiment } from "../experiment";
import { HintCard } from "../ui/hint";

/** Gives the hint for a position, with its `from` and `to` as positions too. */
export type HintSource = (view: EditorView, position: number) => Promise<Hint | null>;

export function hints(source: HintSource): Extension {
  let isByKey = false;
  const tooltip = hoverTooltip(
    async (view, position, side) => {
      const speaks = isByKey;
      isByKey = false;
      const { doc } = view.state;
      // The pointer is on the character before the position if it is on that side of it.
      const at = side < 0 && position > doc.lineAt(position).from ? position - 1 : position;
      // A failed engine is already reported beside the result.
      const hint = await source(view, at).catch(() => null);
      if (!hint?.title || doc !== view.state.doc) return null;
      const create = () => {
        const dom = document.createElement("div");
        render(HintCard(hint), dom);
        // biome-ignore lint/performance/useDomNodeTextContent: only innerText parts the lines
        if (speaks) queueMicrotask(() => view.dispatch({ effects: EditorView.announce.of(dom.innerText) }));
        return { dom };
      };
      return { pos: hint.from, end: hint.to, create };
    },
    { hideOnChange: true },
  );
  const show = (view: EditorView) => {
    isByKey = true;
    activateHover(view, view.state.selection.main.head, 1, { tooltip, until: (each) => each.selection !== undefined });
    return true;
  };
  const close = (view: EditorView) => {
    if (!hasHoverTooltips(view.state)) return false;
    view.dispatch({ effects: closeHoverTooltips });
    return true;
  };
  return [
    tooltip,
    tooltips({ tooltipSpace: () => ({ top: 4, left: 4, right: innerWidth - 4, bottom: innerHeight - 4 }) }),
    EditorView.domEventObservers({
      blur: (_, view) => void setTimeout(() => view.dom.querySelector(".hint:hover") ?? close(view)),
    }),
    Prec.high(
      keymap.of([
        { key: "Mod-i", run: show },
        { key: "Escape", run: close, stopPropagation: true },
      ]),
    ),
  ];
}

/** Explains the passes in the pipeline box. */
export function passHints(experiment: Experiment): Extension {
  return hints((view, cursor) => experiment.ask("passHint", { passes: view.state.doc.toString(), cursor }));
}
