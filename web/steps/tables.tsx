// An algorithm's tables and worklists, beside its graph.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { StateTable } from "../engine/protocol";
import type { Scene } from "./state";

export function Tables({ scene: { story, frame } }: { scene: Scene }) {
  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (pane.current) revealConcernedRow(pane.current);
  }, [frame]);
  const tables = frame.tables?.map((index) => story.tables?.[index] as StateTable) ?? [];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={pane} class="steps-tables" aria-label="State" tabIndex={0}>
      {tables.map((table) =>
        table.columns ? <Grid key={table.title} {...table} /> : <List key={table.title} {...table} />,
      )}
    </section>
  );
}

/** scrollIntoView would scroll the page around an embed too. */
function revealConcernedRow(pane: HTMLElement) {
  const row = pane.querySelector("tr[aria-current=true]")?.getBoundingClientRect();
  const { top, bottom } = pane.getBoundingClientRect();
  if (row) pane.scrollTop += Math.min(row.top - top, Math.max(row.bottom - bottom, 0));
}

function Grid({ title, columns = [], rows = [] }: StateTable) {
  return (
    <table>
      <caption>{title}</caption>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ cells, isConcerned }, i) => (
          <tr key={i} aria-current={isConcerned}>
            {cells.map((cell, j) => (
              <td key={j} colSpan={cells.length === 1 ? columns.length : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function List({ title, rows }: StateTable) {
  return (
    <figure>
      <figcaption>{title}</figcaption>
      {rows ? (
        <ol>
          {rows.map(({ cells, isConcerned }, i) => (
            <li key={i} aria-current={isConcerned}>
              {cells[0]}
            </li>
          ))}
        </ol>
      ) : (
        <p>empty</p>
      )}
    </figure>
  );
}
