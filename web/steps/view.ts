// What the Steps tab shows, as the words after its name in a link's view: "steps/12/postorder".

export interface StepsView {
  /** From 0. Past the last step, it stands for the last. */
  position: number;
  /** Of visits. Empty for the algorithm's own. */
  order: string;
  /** Whether blocks show the algorithm's state without their instructions. */
  setsOnly: boolean;
}

export function parseView(tab: string): StepsView {
  const words = tab.slice(0, 200).split("/").slice(1);
  const isNumber = (word: string) => /^\d+$/.test(word);
  return {
    position: words.includes("end") ? Infinity : Math.max(Number(words.find(isNumber) ?? 1) - 1, 0),
    order: words.find((word) => !isNumber(word) && word !== "end" && word !== "sets") ?? "",
    setsOnly: words.includes("sets"),
  };
}

export function formatView({ position, order, setsOnly }: StepsView): string {
  const place = position === Infinity ? "end" : position > 0 && position + 1;
  return ["steps", place, order, setsOnly && "sets"].filter(Boolean).join("/");
}
