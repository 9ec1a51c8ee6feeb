// The experiment that was last edited, kept in this browser for the next visit.

import type { Linked } from "./engine/protocol";

/** An experiment as it stood in one history entry at some time. */
export interface Snapshot {
  linked: Linked;
  entry: number;
  time: number;
}

/** Several copies of the site may share an origin. */
const key = `optplay draft ${new URL(".", location.href).pathname}`;

/** Checks what comes out of storage or the history, where anything may have been put. */
export function asSnapshot(value: unknown): Snapshot | undefined {
  const linked = (value as Partial<Snapshot> | null)?.linked;
  return typeof linked?.ir === "string" && typeof linked.passes === "string" ? (value as Snapshot) : undefined;
}

export function readDraft(): Snapshot | undefined {
  try {
    return asSnapshot(JSON.parse(localStorage.getItem(key) ?? "null"));
  } catch {
    return undefined;
  }
}

/** Reports whether it could: storage may be full or forbidden. */
export function saveDraft(draft: Snapshot): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}
