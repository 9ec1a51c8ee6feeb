// This runs in the page, so it can use nothing from outside itself.

/** Waits until the output holds a text and that frame has been painted, and gives the time then. */
export function outputShowing(text: string): Promise<number> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`the output never held ${text}`)), 60_000);
    const look = () => {
      if (!document.querySelector('[aria-label="Output"] :is(.cm-content, .proofs)')?.textContent?.includes(text))
        return;
      observer.disconnect();
      // A task that a frame's callback queues runs after that frame is painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  });
}
