// How every pane shows that its view is not current: it is dimmed, says why, and cannot be copied.

import type { Wait } from "../answer";

/** The attributes for the element around a view. */
export function staleness(wait: Wait | undefined) {
  const refuseCopy = (event: ClipboardEvent) => {
    const isOwnText = (event.target as Element).closest("input, .notice");
    if (!wait || isOwnText) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return { "data-stale": Boolean(wait), "aria-busy": Boolean(wait?.isBusy), onCopyCapture: refuseCopy };
}

interface Props {
  wait: Wait | undefined;
  /** Whether it offers to stop the run too. In the page, the status line does that. */
  controlsRun?: boolean;
}

/** It floats over the top of the view that follows it, so that nothing moves. */
export function Waiting({ wait, controlsRun }: Props) {
  if (!wait) return null;
  return (
    <div class="wait">
      <p>
        {wait.message}
        {wait.toggle && (controlsRun || !wait.isOfRun) && (
          <button type="button" onClick={wait.toggle}>
            {wait.isBusy ? "Stop" : "Run again"}
          </button>
        )}
      </p>
    </div>
  );
}
