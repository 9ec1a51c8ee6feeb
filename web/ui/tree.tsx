// The pass tree. Only the rows near the viewport are in the DOM, so its size hardly matters.

import { type Signal, useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Step } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { type Row, rowAfterKey, visibleRows } from "./outline";
import { Notice } from "./parts";

/** The DOM holds three chunks of rows: the one at the top of the viewport and its neighbours. */
const chunkLength = 100;

export function PassesPane({ experiment }: { experiment: Experiment }) {
  const result = experiment.result.value;
  return (
    <div class="pane passes" data-stale={experiment.stale.value}>
      <div class="pane-head">
        <h2>Passes</h2>
      </div>
      {result && <Tree steps={result.steps} selected={experiment.selected} />}
      {result?.failure && (
        <Notice kind="error">
          <p>{result.failure}</p>
        </Notice>
      )}
      {result?.warnings && <Warnings warnings={result.warnings} />}
    </div>
  );
}

function Warnings({ warnings }: { warnings: string[] }) {
  const lines = warnings.map((warning) => <p key={warning}>{warning}</p>);
  const isBrief = warnings.join().length < 200;
  return (
    <Notice kind="warning">
      {isBrief ? (
        lines
      ) : (
        <details>
          <summary>Not everything ran as it does in LLVM</summary>
          {lines}
        </details>
      )}
    </Notice>
  );
}

function Tree({ steps, selected }: { steps: Step[]; selected: Signal<number> }) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const chunk = useSignal(0);
  const { rows, toggle } = useOutline(steps);
  // A hidden step is stood in for by the collapsed one that holds it.
  const at = rows.findLastIndex((row) => row.index <= selected.value);
  const first = Math.max(0, Math.min((chunk.value - 1) * chunkLength, rows.length - 2 * chunkLength));
  const rowHeight = () => scroller.current?.querySelector(".step")?.getBoundingClientRect().height || 1;

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const top = at * rowHeight();
    box.scrollTop = Math.max(Math.min(box.scrollTop, top), top + rowHeight() - box.clientHeight);
  }, [at]);

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[at];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const toggles = row.expanded === undefined ? [] : ["Enter", " ", row.expanded ? "ArrowLeft" : "ArrowRight"];
    const pageLength = Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight());
    const next = rowAfterKey(rows, at, event.key, pageLength);
    if (toggles.includes(event.key)) toggle(row);
    else if (next) selected.value = next.index;
    else return;
    event.preventDefault();
  };

  const onClick = (row: Row, event: MouseEvent) => {
    selected.value = row.index;
    if (row.expanded !== undefined && (event.target as Element).matches(".marker")) toggle(row);
  };

  return (
    <div
      class="tree"
      role="tree"
      aria-label="Passes"
      aria-activedescendant={`${id}-${rows[at]?.index}`}
      tabIndex={0}
      ref={scroller}
      onKeyDown={onKeyDown}
      onScroll={(event) => {
        chunk.value = Math.floor(event.currentTarget.scrollTop / rowHeight() / chunkLength);
      }}
    >
      <div class="rows" style={{ "--rows": String(rows.length), "--first": String(first) }}>
        {rows.slice(first, first + 3 * chunkLength).map((row) => (
          <TreeItem key={row.index} id={`${id}-${row.index}`} row={row} selected={row === rows[at]} onClick={onClick} />
        ))}
      </div>
    </div>
  );
}

/** A tree of up to this many steps starts fully open. A larger one opens only where IR changed. */
const smallTree = 200;

/** Gives the visible rows. What the user opened or closed is kept while the tree keeps its size. */
function useOutline(steps: Step[]) {
  const choices = useSignal({ size: 0, expanded: new Map<number, boolean>() });
  const chosen = choices.value.size === steps.length ? choices.value.expanded : undefined;
  const rows = useMemo(() => {
    const startsOpen = (index: number) => steps.length <= smallTree || index === 0 || Boolean(steps[index]?.changed);
    return visibleRows(steps, (index) => chosen?.get(index) ?? startsOpen(index));
  }, [steps, chosen]);
  const toggle = (row: Row) => {
    choices.value = { size: steps.length, expanded: new Map(chosen).set(row.index, !row.expanded) };
  };
  return { rows, toggle };
}

interface TreeItemProps {
  id: string;
  row: Row;
  selected: boolean;
  onClick(row: Row, event: MouseEvent): void;
}

function TreeItem({ id, row, selected, onClick }: TreeItemProps) {
  const { step } = row;
  const unit = ownUnit(row);
  const description = `${[step.name, step.unit].filter(Boolean).join(" ")}: ${describe(step)}`;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
    <div
      id={id}
      class={`step ${step.skipped ? "skipped" : step.changed ? "changed" : "unchanged"}`}
      style={{ "--depth": String(step.depth) }}
      role="treeitem"
      title={description}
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
        {unit}
        {step.implicit && <i>implicit</i>}
      </span>
      <Amounts step={step} />
    </div>
  );
}

/** The part of a step's unit that the row above it has not given already. */
function ownUnit({ step, parent }: Row): string | undefined {
  const outer = parent?.step.unit;
  return step.name && step.unit === outer ? undefined : step.unit?.replace(` in ${outer}`, "");
}

/** The ways in which a step changes instructions, and the sign of each. */
const amounts = [
  ["removed", "−"],
  ["added", "+"],
  ["modified", "Δ"],
  ["moved", "↕"],
] as const;

function Amounts({ step }: { step: Step }) {
  const counts = amounts
    .filter(([kind]) => step[kind])
    .map(([kind, sign]) => <span key={kind} class={kind}>{`${sign}${step[kind]}`}</span>);
  const skipped = step.skipped?.includes("optnone") ? "skipped: optnone" : "skipped";
  const word = step.skipped ? skipped : step.changed && "changed";
  return <span class="amounts">{counts.length > 0 ? counts : word}</span>;
}

function describe(step: Step): string {
  if (step.skipped) return `skipped, ${step.skipped}`;
  const counts = amounts.filter(([kind]) => step[kind]).map(([kind]) => `${step[kind]} ${kind}`);
  const outcome = step.changed ? ["changed", ...counts] : ["no change"];
  return [...outcome, ...(step.implicit ? ["run implicitly"] : [])].join(", ");
}
