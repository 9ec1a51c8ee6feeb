// Experiments that this browser keeps: the one last edited for the next visit, and a tab's own for a reload.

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

export const readDraft = () => read("localStorage");

/** Reports whether it could: storage may be full or forbidden. */
export const saveDraft = (draft: Snapshot) => save("localStorage", draft);

/** The tab's own storage has room when the draft's is full, and no other tab writes over it. */
export const leaveInTab = (snapshot: Snapshot) => save("sessionStorage", snapshot);

export function takeFromTab(): Snapshot | undefined {
  const left = read("sessionStorage");
  if (left) sessionStorage.removeItem(key);
  return left;
}

/** By name, since even to mention a forbidden storage throws. */
type Store = "localStorage" | "sessionStorage";

function read(store: Store): Snapshot | undefined {
  try {
    return asSnapshot(JSON.parse(window[store].getItem(key) ?? "null"));
  } catch {
    return undefined;
  }
}

function save(store: Store, snapshot: Snapshot): boolean {
  try {
    window[store].setItem(key, JSON.stringify(snapshot));
    return true;
  } catch {
    return false;
  }
}
