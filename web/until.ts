// Waits for a state of the page.

import { effect } from "@preact/signals";

/** The condition may read signals. */
export function until(holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      if (!holds()) return;
      this.dispose();
      resolve();
    });
  });
}
