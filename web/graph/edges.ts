import type { Id } from "../engine/protocol";

/** Names an edge by its ends, which no other edge of a picture shares. */
export function edgeKey({ from, to }: { from: Id; to: Id }): string {
  return `${from}>${to}`;
}
