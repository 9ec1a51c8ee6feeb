// The browser's synchronous storages, which may be full or forbidden, and may hold anything.

import type { Linked } from "./engine/protocol";

/** Several copies of the site may share an origin. */
export const storageName = `optplay draft ${new URL(".", location.href).pathname}`;

/** By name, since even to mention a forbidden storage throws. */
type Store = "localStorage" | "sessionStorage";

function attempt<T>(store: Store, use: (storage: Storage) => T): T | undefined {
  try {
    return use(window[store]);
  } catch {
    return undefined;
  }
}

export const keysIn = (store: Store) => attempt(store, Object.keys) ?? [];

export const read = (store: Store, key: string): unknown =>
  attempt(store, (storage) => JSON.parse(storage.getItem(key) ?? "null"));

export const write = (store: Store, key: string, value: unknown) =>
  attempt(store, (storage) => storage.setItem(key, JSON.stringify(value)));

export const remove = (store: Store, key: string) => attempt(store, (storage) => storage.removeItem(key));

/** Checks what comes out of storage or the history. */
export function holdsExperiment(value: unknown): value is { linked: Linked } {
  const linked = (value as { linked?: Partial<Linked> } | null)?.linked;
  return typeof linked?.ir === "string" && typeof linked.passes === "string";
}
