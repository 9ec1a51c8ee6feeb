// The pass tree, with its chart. Only the rows near the viewport are in the DOM, so its size
// hardly matters.

import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Result, Step } from "../engine/protocol";
import type { Experiment } from "../experiment";
import type { Finding } from "../look";
import { Chart } from "./chart";
import {
  changesIn,
  type Filter,
  holdersOf,
  isEventful,
  matches,
  type Row,
  rowAfterKey,
  visibleRows,
  withHolders,
} from "./outline";
import { bringOutputIntoView } from "./phone";
import { AnalysisLine, TreeItem } from "./row";
import { toggleStep } from "./switches";

interface Props {
  experiment: Experiment;
  result: Result;
  filter: Filter;
  /** Tells several trees on one page apart. */
  label: string;
}

export function PassTree({ experiment, result, filter, label }: Props) {
  const { steps } = result;
  const changes = useMemo(() => changesIn(steps), [steps]);
  const stops = useMemo(() => changes.filter((index) => matches(steps[index] as Step, filter)), [changes, filter]);
  const selected = experiment.selected.value;
  const around = {
    previous: stops.findLast((index) => index < selected),
    next: stops.find((index) => index > selected),
  };
  return (
    <>
      <Tree {...{ experiment, result, label, filter, ...around }} />
      <Chart {...{ result, changes, ...around }} selected={experiment.selected} />
    </>
  );
}

/** The DOM holds three chunks of rows: the one at the top of the viewport and its neighbours. */
const chunkLength = 100;

interface TreeProps extends Props {
  /** The changes on either side of the selected step. */
  previous: number | undefined;
  next: number | undefined;
}

function Tree({ experiment, result, label, filter, previous, next }: TreeProps) {
  const { selected } = experiment;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const chunk = useSignal(0);
  const { rows, stepRows, toggle } = useOutline(result.steps, filter, selected.value, experiment.finding.value);
  // If the selected step is filtered out, the keys start from the row before it.
  const at = stepRows.findLastIndex((row) => row.index <= selected.value);
  const current = stepRows[at]?.index === selected.value ? stepRows[at] : undefined;
  const line = rows.indexOf(stepRows[at] as Row);
  const first = Math.max(0, Math.min((chunk.value - 1) * chunkLength, rows.length - 2 * chunkLength));
  const drawn = rows.slice(first, first + 3 * chunkLength);
  const rowHeight = () => scroller.current?.querySelector(".step")?.getBoundingClientRect().height || 1;

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    let height = box.clientHeight;
    const reveal = () => {
      const top = line * rowHeight();
      box.scrollTop = Math.max(Math.min(box.scrollTop, top), top + rowHeight() - box.clientHeight);
    };
    reveal();
    // A notice that appears below the tree must not cover the row.
    const observer = new ResizeObserver(() => {
      const offset = line * rowHeight() - box.scrollTop;
      if (offset >= 0 && offset < height) reveal();
      height = box.clientHeight;
    });
    observer.observe(box);
    return () => observer.disconnect();
  }, [line, filter]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key, shiftKey } = event;
    const toggles =
      current?.expanded === undefined ? [] : ["Enter", " ", current.expanded ? "ArrowLeft" : "ArrowRight"];
    const pageLength = Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight());
    const target = rowAfterKey(stepRows, current || key !== "ArrowUp" ? at : at + 1, key, pageLength);
    if (shiftKey && key === "ArrowDown") selected.value = next ?? selected.value;
    else if (shiftKey && key === "ArrowUp") selected.value = previous ?? selected.value;
    else if (current?.step.key && (key === "Delete" || key === "Backspace")) toggleStep(experiment, current.step.key);
    else if (current && toggles.includes(key)) toggle(current);
    else if (target) selected.value = target.index;
    else return;
    event.preventDefault();
  };

  const onClick = (row: Row, event: MouseEvent) => {
    const target = event.target as Element;
    selected.value = row.index;
    if (row.expanded !== undefined && target.matches(".marker")) toggle(row);
    if (row.step.key && target.closest(".switch")) toggleStep(experiment, row.step.key);
    scroller.current?.focus({ preventScroll: true });
    if (!target.closest(".marker, .switch")) bringOutputIntoView(scroller.current);
  };

  const edits = experiment.explaining.edits.value;
  const off = result.switched?.keys ?? [];
  return (
    <div
      class="tree"
      role="tree"
      aria-label={label}
      aria-activedescendant={current && drawn.includes(current) ? `${id}-${current.index}` : undefined}
      tabIndex={0}
      ref={scroller}
      onKeyDown={onKeyDown}
      onScroll={(event) => {
        chunk.value = Math.floor(event.currentTarget.scrollTop / rowHeight() / chunkLength);
      }}
    >
      <div class="rows" style={{ "--rows": String(rows.length), "--first": String(first) }}>
        {drawn.map((row) =>
          row.event ? (
            <AnalysisLine key={`${row.index} ${row.event}`} row={row} onClick={onClick} />
          ) : (
            <TreeItem
              key={row.index}
              id={`${id}-${row.index}`}
              row={row}
              result={result}
              edits={edits.get(row.index)}
              off={off.includes(row.step.key ?? "")}
              selected={row === current}
              onClick={onClick}
            />
          ),
        )}
      </div>
      {stepRows.length === 1 && result.steps.length > 1 && stepRows[0]?.expanded && (
        <p class="no-match" aria-hidden="true">
          No step matches the filter.
        </p>
      )}
    </div>
  );
}

/** A tree of up to this many steps starts fully open. A larger one opens only where IR changed. */
const openTree = 200;

/** Gives the visible rows. What was opened or closed is kept while the tree keeps its size and its filter. */
function useOutline(steps: Step[], filter: Filter, selected: number, finding: Finding) {
  const chosen = useMemo(() => new Map<number, boolean>(), [steps.length, filter]);
  const toggles = useSignal(0);
  const matching = useMemo(() => withHolders(steps, (step) => matches(step, filter)), [steps, filter]);
  // A step that is selected from elsewhere, such as the chart or a link, shows in spite of the filter.
  const firstFinding = useRef(finding);
  const filteredAway = useMemo(() => (finding === firstFinding.current ? undefined : selected), [finding]);
  const guest = matching[selected] || selected === filteredAway ? undefined : steps[selected];
  const letThrough = useMemo(
    () => (guest ? withHolders(steps, (step) => step === guest || matches(step, filter)) : matching),
    [matching, guest],
  );
  const startsOpen = useMemo(() => {
    const opensAll = steps.length <= openTree || filter.words.length > 0;
    return withHolders(steps, (step) => opensAll || isEventful(step));
  }, [steps, filter]);
  const isExpanded = (index: number) => chosen.get(index) ?? Boolean(startsOpen[index]);

  // Whatever selects a step also opens the way to it.
  const reveals = useRef(0);
  for (const holder of holdersOf(steps, selected).filter((index) => !isExpanded(index))) {
    chosen.set(holder, true);
    reveals.current++;
  }
  const outline = useMemo(() => {
    const rows = visibleRows(steps, letThrough, isExpanded);
    return { rows, stepRows: rows.filter((row) => !row.event) };
  }, [letThrough, toggles.value, reveals.current]);
  const toggle = (row: Row) => {
    chosen.set(row.index, !row.expanded);
    toggles.value++;
  };
  return { ...outline, toggle };
}
