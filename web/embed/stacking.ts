// Decides whether an embed's two sides fit beside each other.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Linked, View } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { resultViewFor } from "./result";

/** In pixels. */
const widths = { character: 7.9, margins: 60, leastSide: 320, leastDrawing: 560 };

/** Gives the reference for the embed's box, and whether to stack: it does if a side would cut an instruction in two. */
export function useStacking(experiment: Experiment, original: Linked, shown: View | undefined) {
  const card = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  useLayoutEffect(() => {
    const measure = () => {
      width.value = card.current?.clientWidth ?? 0;
    };
    // Stacking changes the height, which the observer must not see in the frame that it reported.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (card.current) observer.observe(card.current);
    measure();
    return () => observer.disconnect();
  }, [width]);

  // It never shrinks, and ignores edits, so that the panes do not jump under the reader's hands.
  const longest = useMemo(() => ({ length: longestInstruction(original.ir) }), [original.ir]);
  const isEdited = experiment.ir.value !== original.ir || experiment.passes.value !== original.passes;
  if (!isEdited) longest.length = Math.max(longest.length, longestInstruction(shown?.text ?? ""));

  const leastSide = resultViewFor(original.view ?? "")?.isDrawn ? widths.leastDrawing : widths.leastSide;
  const side = Math.max(longest.length * widths.character + widths.margins, leastSide);
  return [card, width.value < 2 * side] as const;
}

function longestInstruction(ir: string): number {
  const instructions = ir.match(/^[ \t]+[^;\s].*/gm) ?? [];
  return instructions.reduce((longest, line) => Math.max(longest, line.length), 0);
}
