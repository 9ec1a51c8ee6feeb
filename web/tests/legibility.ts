// Measures a slide as from the back of a room.

import type { Page } from "@playwright/test";

export interface Sight {
  /** In pixels, after any zoom, with the text that is so small. */
  smallest: { size: number; text: string };
  /** All the text that is wholly in sight, by the pane that it is in. */
  text: Record<string, string>;
  /** The parts whose prose is cut off. */
  clipped: string[];
}

export function look(page: Page): Promise<Sight> {
  return page.evaluate(() => {
    const sight: Sight = { smallest: { size: Infinity, text: "" }, text: {}, clipped: [] };
    const isInSight = (rect: DOMRect, element: Element | null): boolean => {
      if (!element) return rect.width > 0 && rect.bottom <= innerHeight && rect.right <= innerWidth;
      const { overflowY, display, position, clipPath } = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      const slack = rect.height / 4;
      const across = rect.left >= box.left - slack && rect.right <= box.right + slack;
      const down = rect.top >= box.top - slack && rect.bottom <= box.bottom + slack;
      const clips = overflowY !== "visible" && display !== "contents";
      if (clipPath !== "none" || (clips && !(across && down))) return false;
      const isPlaced = element instanceof HTMLElement && (position === "absolute" || position === "fixed");
      return isInSight(rect, isPlaced ? element.offsetParent : element.parentElement);
    };
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const [element, text, range] = [node.parentElement as Element, node.textContent ?? "", new Range()];
      range.selectNode(node);
      const isShown = element.checkVisibility({ visibilityProperty: true });
      if (!isShown || !isInSight(range.getBoundingClientRect(), element)) continue;
      const zoom = element instanceof SVGGraphicsElement ? (element.getScreenCTM()?.a ?? 1) : element.currentCSSZoom;
      const size = Number.parseFloat(getComputedStyle(element).fontSize) * zoom;
      if (text.trim() && size < sight.smallest.size) sight.smallest = { size, text };
      if (element.closest(".cm-gutters")) continue;
      const pane = element.closest(".pane")?.classList[1] ?? "rest";
      sight.text[pane] = (sight.text[pane] ?? "") + text;
    }
    const prose = ".slide-prose, .run-outcome, .proofs, .remarks, .notice, .steps-sentence, .pane.output, main";
    for (const box of document.querySelectorAll(prose)) {
      const isCut = box.scrollHeight > box.clientHeight + 8 || box.scrollWidth > box.clientWidth + 8;
      if (isCut) sight.clipped.push(box.className || box.tagName);
    }
    return sight;
  });
}

/** Waits until the engine has answered, and the slide has been fitted and has stopped moving. */
export async function untilStill(page: Page) {
  await page.evaluate(async () => {
    const isMoving = ({ playState, effect }: Animation) =>
      playState === "running" && effect?.getComputedTiming().endTime !== Infinity;
    for (let calmFrames = 0; calmFrames < 5; calmFrames++) {
      await new Promise(requestAnimationFrame);
      const isBusy = document.querySelector("[aria-busy=true], [data-busy=true]");
      if (isBusy || document.getAnimations().some(isMoving)) calmFrames = 0;
    }
  });
}
