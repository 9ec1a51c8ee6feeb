// The module's instruction count along the pipeline: a column for the input, and one for each pass that changed it.

import { type Signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Result, Step } from "../engine/protocol";
import { IconButton } from "./icons";

interface ChartProps {
  result: Result;
  /** The indices of the passes that changed the IR. */
  changes: number[];
  selected: Signal<number>;
  /** Where the buttons and the arrow keys lead. */
  previous: number | undefined;
  next: number | undefined;
}

export function Chart({ result, changes, selected, previous, next }: ChartProps) {
  const { steps } = result;
  const { counts, top, outline } = useMemo(() => plot(result, changes), [result, changes]);
  const hovered = useSignal(0);
  const column = columnAfter(steps, changes, selected.value);
  const select = (index: number | undefined) => {
    selected.value = index ?? selected.value;
  };
  const caption = (at: number) => {
    const step = steps[changes[at - 1] ?? -1];
    const when = step ? `after ${step.name}${step.unit ? ` on ${step.unit}` : ""}` : "at the start";
    return `${counts[at]?.toLocaleString("en")} instructions ${when}`;
  };
  const columnAt = (event: MouseEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    return Math.max(0, Math.min(Math.floor(((event.clientX - left) / width) * counts.length), changes.length));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const targets: Record<string, number | undefined> = {
      ArrowLeft: previous,
      ArrowUp: previous,
      ArrowRight: next,
      ArrowDown: next,
      Home: changes[0],
      End: changes.at(-1),
    };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    select(targets[event.key]);
    event.preventDefault();
  };
  // Not disabled outright, which would drop the focus at the last change.
  const arrow = (icon: "previous" | "next", label: string, key: string, target: number | undefined) => (
    <IconButton
      icon={icon}
      label={label}
      title={`${label} (Shift+${key} in the tree)`}
      aria-disabled={target === undefined}
      onClick={() => select(target)}
    />
  );
  return (
    <div class="chart">
      {arrow("previous", "Previous change", "Up", previous)}
      {arrow("next", "Next change", "Down", next)}
      <div
        role="slider"
        tabIndex={0}
        aria-label="Instruction count"
        aria-valuemin={0}
        aria-valuemax={changes.length}
        aria-valuenow={column}
        aria-valuetext={caption(column)}
        title={caption(Math.min(hovered.value, changes.length))}
        onKeyDown={onKeyDown}
        onClick={(event) => select(changes[Math.max(columnAt(event) - 1, 0)])}
        onMouseMove={(event) => {
          hovered.value = columnAt(event);
        }}
      >
        <svg viewBox={`0 0 ${counts.length} ${top}`} preserveAspectRatio="none" aria-hidden="true">
          <path class="area" d={`${outline}V${top}H0Z`} />
          <path class="line" d={outline} />
          <path class="mark" d={`M${column + 0.5} 0V${top}`} />
        </svg>
      </div>
      <p aria-hidden="true">
        <b>{counts[column]?.toLocaleString("en")}</b> {counts[column] === 1 ? "instruction" : "instructions"}
      </p>
    </div>
  );
}

function plot({ steps, instructionsBefore }: Result, changes: number[]) {
  let count = instructionsBefore;
  const counts = [count];
  for (const index of changes) {
    count += (steps[index]?.added ?? 0) - (steps[index]?.removed ?? 0);
    counts.push(count);
  }
  const top = counts.reduce((most, each) => Math.max(most, each), 1);
  return { counts, top, outline: `M0 ${top - instructionsBefore}${counts.map((each) => `V${top - each}h1`).join("")}` };
}

/** Counts the changes up to the end of a step. */
function columnAfter(steps: Step[], changes: number[], index: number): number {
  let last = index;
  while ((steps[last + 1]?.depth ?? 0) > (steps[index]?.depth ?? 0)) last++;
  return changes.findLastIndex((change) => change <= last) + 1;
}
