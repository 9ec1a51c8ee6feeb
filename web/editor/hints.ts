// A card that explains the word under the pointer, or at the cursor on Ctrl+I.

import { type Extension, Prec } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
  type Tooltip,
  tooltips,
} from "@codemirror/view";
import { render } from "preact";
import type { Hint } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { HintCard } from "../ui/hint";

/** Gives the hint for a position, with its `from` and `to` as positions too. */
export type HintSource = (view: EditorView, position: number) => Promise<Hint | null>;

export function hints(source: HintSource): Extension {
  const cardAt = async (view: EditorView, position: number): Promise<Tooltip | null> => {
    const { doc } = view.state;
    // A failed engine is already reported beside the result.
    const hint = await source(view, position).catch(() => null);
    if (!hint?.title || doc !== view.state.doc) return null;
    const create = () => {
      const dom = document.createElement("div");
      render(HintCard(hint), dom);
      return { dom };
    };
    return { pos: hint.from, end: hint.to, create };
  };
  // A key fetches its card first: at any update the editor drops an awaited one, and asks again at the pointer.
  let fetched: Tooltip | null = null;
  const tooltip = hoverTooltip(
    // The pointer is on the character before the position if it is on that side of it.
    (view, at, side) => fetched ?? cardAt(view, side < 0 && at > view.state.doc.lineAt(at).from ? at - 1 : at),
    { hideOnChange: true },
  );
  const show = (view: EditorView) => {
    const { head } = view.state.selection.main;
    void cardAt(view, head).then((card) => {
      if (!card || !view.hasFocus || head !== view.state.selection.main.head) return;
      fetched = card;
      activateHover(view, head, 1, { tooltip, until: (each) => each.selection !== undefined });
      fetched = null;
      // biome-ignore lint/performance/useDomNodeTextContent: only innerText parts the lines
      const spoken = view.dom.querySelector<HTMLElement>(".hint")?.innerText ?? "";
      view.dispatch({ effects: EditorView.announce.of(spoken) });
    });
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
