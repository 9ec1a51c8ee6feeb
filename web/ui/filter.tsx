// The bar that narrows the pass tree to a pass, to a function, or to what changed.

import { type Signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Filter } from "./outline";

/** What the controls hold. A function goes by its name, which outlasts a run. */
interface Choices {
  pass: string;
  functionName: string;
  changedOnly: boolean;
}

export function useFilter(functions: string[] | undefined) {
  const choices = useSignal<Choices>({ pass: "", functionName: "", changedOnly: false });
  const { functionName, changedOnly } = choices.value;
  const pass = choices.value.pass.trim().toLowerCase();
  const about = functions?.indexOf(functionName) ?? -1;
  const filter = useMemo<Filter>(() => ({ pass, about, changedOnly }), [pass, about, changedOnly]);
  return { choices, filter };
}

export function FilterBar({ choices, functions = [] }: { choices: Signal<Choices>; functions?: string[] }) {
  const { pass, functionName, changedOnly } = choices.value;
  const choose = (change: Partial<Choices>) => {
    choices.value = { ...choices.value, ...change };
  };
  // There may be thousands, and Preact skips elements that it has seen.
  const options = useMemo(() => functions.map((name) => <option key={name}>{name}</option>), [functions]);
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Filter by pass"
        placeholder="Find a pass"
        spellcheck={false}
        autocapitalize="off"
        value={pass}
        onInput={(event) => choose({ pass: event.currentTarget.value })}
      />
      {(functions.length > 1 || functions.includes(functionName)) && (
        <select
          aria-label="Filter by function"
          value={functions.includes(functionName) ? functionName : ""}
          onChange={(event) => choose({ functionName: event.currentTarget.value })}
        >
          <option value="">All functions</option>
          {options}
        </select>
      )}
      <label>
        <input type="checkbox" checked={changedOnly} onChange={() => choose({ changedOnly: !changedOnly })} />
        Changed only
      </label>
    </div>
  );
}
