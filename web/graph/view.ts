// What the Graph tab shows, as the words after its name in a link's view: "graph/dominators/@f/%then".

import type { GraphQuery } from "../engine/protocol";

export type Overlay = "none" | "loops" | "dominators" | "frequency";

export interface GraphView {
  kind: GraphQuery["kind"];
  overlay: Overlay;
  when: GraphQuery["when"];
  namesOnly: boolean;
  function: string;
  /** The block whose dominators and frontier are shown. */
  block: string;
  /** The call whose counts the frequency overlay shows in place of estimates. It is all that follows the word "run". */
  call: string;
}

/** Words that it does not know are ignored, as a later version may have made the link. */
export function parseView(tab: string): GraphView {
  // A quoted name may hold a slash, but never a quote.
  const matches = [...tab.slice(0, 10_000).matchAll(/[@%]"[^"]*"|[^/]+/g)];
  const end = matches.find(([word]) => word === "run")?.index ?? tab.length;
  const words = matches.filter(({ index }) => index < end).map(([word]) => word);
  const among = <T extends string>(usual: T, ...others: T[]) => others.find((word) => words.includes(word)) ?? usual;
  return {
    kind: among("cfg", "tree", "calls"),
    overlay: among("none", "loops", "dominators", "frequency"),
    when: among("changes", "before", "after"),
    namesOnly: words.includes("names"),
    function: words.find((word) => word.startsWith("@")) ?? "",
    block: words.find((word) => word.startsWith("%")) ?? "",
    call: words.includes("frequency") ? tab.slice(end + "run/".length) : "",
  };
}

export function formatView(view: GraphView): string {
  const words = ["graph", view.kind, view.overlay, view.when, view.namesOnly ? "names" : "", view.function, view.block];
  if (view.call && view.overlay === "frequency") words.push(`run/${view.call}`);
  return words.filter((word) => !["", "cfg", "none", "changes"].includes(word)).join("/");
}
