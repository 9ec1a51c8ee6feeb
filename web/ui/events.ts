// The rows of a history, and of the panels that look like one.

export function eventsIn(list: HTMLElement | null): HTMLElement[] {
  return [...(list?.querySelectorAll<HTMLElement>(".event") ?? [])];
}

/** Lets the arrow keys go from one row of a history to the next, and select its step. */
export function walkEvents(event: KeyboardEvent, list: HTMLElement | null) {
  const all = eventsIn(list);
  const at = all.indexOf(event.target as HTMLElement);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
  if (to === undefined || at < 0) return;
  event.preventDefault();
  all[to]?.focus();
  all[to]?.click();
}
