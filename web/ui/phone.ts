// On a phone the panes are one long column, so an answer may appear far from what asked for it.

/** As in layout.css. */
const oneColumn = "(max-width: 700px)";

/** Scrolls no further than it must, and never away from a caret that is being typed at. */
export function bringIntoView(element: Element | null | undefined, block: ScrollLogicalPosition = "nearest") {
  if (!element || !matchMedia(oneColumn).matches) return;
  element.scrollIntoView({ block });
  const caret = getSelection()?.focusNode;
  const line = (caret instanceof Element ? caret : caret?.parentElement)?.closest(".cm-line");
  if (isTyping && document.activeElement?.contains(line ?? null)) line?.scrollIntoView({ block: "nearest" });
}

/** A preset always has its folded list, and in a comparison the answer is the difference. */
const lesserNotices = ".passes > .warning:has(details), .column.passes .notice:not(.error)";

export function bringNoticeIntoView(notice: Element | null) {
  // A page that has only just opened is read from its top.
  if (navigator.userActivation?.hasBeenActive && !notice?.matches(lesserNotices)) bringIntoView(notice);
}

/** The output is under the tree, and the two fit together. In a comparison, and while presenting, it is above. */
export function bringOutputIntoView(tree: Element | null) {
  const above = document.querySelector(".column.output, .presenter ~ main .pane.output");
  if (above) bringIntoView(above);
  else bringIntoView(tree, "start");
}

/** Whether the reader's last act was to type, rather than to tap or to paste. */
let isTyping = false;
addEventListener("beforeinput", () => setTyping(true), true);
for (const type of ["pointerdown", "paste"]) addEventListener(type, () => setTyping(false), true);

function setTyping(value: boolean) {
  isTyping = value;
}
