// One row of the pass tree.

import { useMemo } from "preact/hooks";
import type { Result, Step } from "../engine/protocol";
import type { Edits } from "../explaining";
import { CheckMark, headline } from "./checks";
import { passOf } from "./differences";
import { analysisEvents, isOff, type Row } from "./outline";

interface RowProps {
  row: Row;
  onClick(row: Row, event: MouseEvent): void;
}

interface TreeItemProps extends RowProps {
  id: string;
  result: Result;
  /** They come after the tree. */
  edits: Edits | undefined;
  /** Whether the user switched off this very step. */
  off: boolean;
  selected: boolean;
}

/** Moving the selection redraws two rows of the hundreds. All else but the edits comes with a new Row. */
export function TreeItem(props: TreeItemProps) {
  return useMemo(() => drawItem(props), [props.row, props.selected, props.edits]);
}

function drawItem({ id, row, result, edits, off, selected, onClick }: TreeItemProps) {
  const step = { ...row.step, ...edits };
  const description = `${[step.name, step.unit].filter(Boolean).join(" ")}: ${describe(step)}`;
  const differences = !step.changed && !step.skipped && result.differences?.[passOf(step)];
  const title = [
    result.summaries?.[passOf(step)],
    description,
    differences && `Known differences from LLVM’s: ${differences}`,
  ];
  const action = `Switch ${off ? "on" : "off"} ${step.name}`;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
    <div
      id={id}
      class={`step ${step.skipped ? "skipped" : step.changed ? "changed" : "unchanged"}${off ? " off" : ""}${step.failed ? " failed" : ""}`}
      style={{ "--depth": String(step.depth) }}
      role="treeitem"
      title={title.filter(Boolean).join("\n")}
      aria-label={description}
      aria-level={step.depth + 1}
      aria-posinset={row.position}
      aria-setsize={row.parent?.children ?? 1}
      aria-expanded={row.expanded}
      aria-selected={selected}
      onClick={(event) => onClick(row, event)}
    >
      <span class="marker" />
      <span class="name">{step.name}</span>
      <span class="unit">
        {ownUnit(row)}
        {step.implicit && <i>implicit</i>}
      </span>
      <Amounts step={step} />
      <CheckMark step={step} />
      {step.key && (
        <button type="button" class="switch" tabIndex={-1} aria-label={action} title={`${action} (Delete)`} />
      )}
    </div>
  );
}

const eventMeanings = {
  reused: "Found in the cache, as an earlier pass left it.",
  computed: "Not in the cache, so it was worked out afresh.",
  kept: "Still true after this pass's changes, so a later pass can reuse it.",
  dropped: "Taken out of the cache. The next pass that needs it must compute it again.",
};

/** A screen reader has the same in the step's own label. */
export function AnalysisLine({ row, onClick }: RowProps) {
  const { step, event = "computed" } = row;
  const names = step.analyses?.[event]?.join(", ");
  return (
    <div
      class={`step analyses ${event}`}
      style={{ "--depth": String(step.depth + 1) }}
      title={`${names}\n${eventMeanings[event]}`}
      aria-hidden="true"
      onClick={(click) => onClick(row, click)}
    >
      <b>{event}</b>
      <span class="name">{names}</span>
    </div>
  );
}

/** The part of a step's unit that the row above it has not given already. */
function ownUnit({ step, parent }: Row): string | undefined {
  const outer = parent?.step.unit;
  if (step.name && step.unit === outer) return undefined;
  return step.unit?.replace(` in ${outer?.replace(/^.* in @/, "@")}`, "");
}

/** The ways in which a step changes instructions, and the sign of each. */
const amounts = [
  ["removed", "−"],
  ["added", "+"],
  ["modified", "Δ"],
  ["moved", "↕"],
] as const;

type CountedStep = Step & Partial<Edits>;

function Amounts({ step }: { step: CountedStep }) {
  const counts = amounts
    .filter(([kind]) => step[kind])
    .map(([kind, sign]) => <span key={kind} class={kind}>{`${sign}${step[kind]}`}</span>);
  const skipped = step.skipped?.includes("optnone") ? "skipped: optnone" : "skipped";
  const word = isOff(step) ? "off" : step.skipped ? skipped : step.changed && "changed";
  if (step.failed && !step.changed) return <span class="amounts">failed</span>;
  return <span class="amounts">{counts.length > 0 ? counts : word}</span>;
}

function describe(step: CountedStep): string {
  if (isOff(step)) return "switched off";
  if (step.failed && !step.changed) return "failed";
  if (step.skipped) return `skipped, ${step.skipped}`;
  const counts = amounts.filter(([kind]) => step[kind]).map(([kind]) => `${step[kind]} ${kind}`);
  const outcome = step.changed ? ["changed", ...counts] : ["no change"];
  const analyses = analysisEvents.flatMap((event) => step.analyses?.[event]?.map((name) => `${event} ${name}`) ?? []);
  const verdict = step.check ? [headline(step.check.text)] : [];
  return [...outcome, ...(step.implicit ? ["run implicitly"] : []), ...verdict, ...analyses].join(", ");
}
