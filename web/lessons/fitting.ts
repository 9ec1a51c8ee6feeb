// Makes a slide's prose fit its room. It shrinks as far as it stays legible, and past that it is gone through by pages.

/** The parts of a slide that scroll. style/presenting.css zooms their content by --fit. */
const paged = ".slide-prose, .run-outcome, .proofs";
const fitted = `${paged}, .remarks, .verdicts`;
/** The smallest text in them, in rem. */
const smallest = 0.75;

/** The pixels that no text may be smaller than, which is 0 unless the page is presenting. */
export function leastText(element: Element): number {
  return Number.parseFloat(getComputedStyle(element).getPropertyValue("--least-text")) || 0;
}

export function keepFitted(signal: AbortSignal) {
  let frame = 0;
  const fitSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => document.querySelectorAll<HTMLElement>(fitted).forEach(fit));
  };
  const observer = new MutationObserver(fitSoon);
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  addEventListener("resize", fitSoon, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  fitSoon();
}

function fit(box: HTMLElement) {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const least = Math.min(leastText(box) / (smallest * rem), 1) || 1;
  for (let zoom = 1; ; zoom = Math.max(zoom - 0.06, least)) {
    box.style.setProperty("--fit", String(zoom));
    if (zoom === least || box.scrollHeight <= box.clientHeight) return;
  }
}

/** Scrolls the first part of the slide that has more that way, and reports whether there was one. */
export function turnPage(direction: 1 | -1): boolean {
  const beyond = (box: Element) =>
    direction > 0 ? box.scrollHeight - box.clientHeight - box.scrollTop : box.scrollTop;
  // Less than a line is only padding.
  const box = [...document.querySelectorAll(paged)].find((each) => beyond(each) > Math.max(leastText(each), 8));
  box?.scrollBy(0, direction * 0.85 * box.clientHeight);
  return box !== undefined;
}
