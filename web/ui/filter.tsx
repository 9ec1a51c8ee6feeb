// The bar that narrows the pass tree: one box that finds passes and functions, and a switch for what changed.

import { useMemo, useRef } from "preact/hooks";
import type { Result } from "../engine/protocol";
import type { Experiment } from "../experiment";
import type { Finding } from "../look";
import { type Filter, filterOf } from "./outline";

export function useFilter({ finding }: Experiment, result: Result | undefined): Filter {
  const filter = useMemo(() => filterOf(finding.value, result), [finding.value, result]);
  // A new run that is filtered alike keeps the tree as it was opened and closed.
  const passWords = filter.words.map(({ namesPass }) => namesPass).join();
  const functions = useMemo(() => result?.functions?.join(), [result]);
  return useMemo(() => filter, [finding.value, filter.changedOnly, passWords, functions]);
}

/** A longer list is of no use until more is typed. */
const mostOffers = 30;

export function FilterBar({ experiment, result, filter }: { experiment: Experiment; result: Result; filter: Filter }) {
  const { finding } = experiment;
  const { search = "" } = finding.value;
  const only = experiment.only.value;
  const box = useRef<HTMLInputElement>(null);
  const choose = (change: Finding) => {
    finding.value = { ...finding.value, ...change };
  };
  const offers = useMemo(() => functionsFound(filter, result), [filter, result]);
  const take = (name: string) => {
    // The words that name passes go on narrowing the tree.
    const rest = filter.words.filter(({ text, namesPass }) => namesPass && !name.toLowerCase().includes(text));
    choose({ function: name, search: rest.map(({ text }) => text).join(" ") });
    if (matchMedia("(hover: hover)").matches) box.current?.focus(); // A phone's keyboard would hide the answer.
  };
  const release = () => {
    choose({ function: undefined });
    box.current?.focus();
  };
  const onKeyDown = ({ key, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing && offers[0]) take(offers[0]);
    if (key === "Backspace" && search === "" && only) release();
  };
  return (
    <>
      <div class="filters">
        <input
          ref={box}
          type="search"
          aria-label="Find a pass or function"
          placeholder="Find a pass or function"
          spellcheck={false}
          autocapitalize="off"
          value={search}
          onInput={(event) => choose({ search: event.currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <label>
          <input
            type="checkbox"
            checked={filter.changedOnly}
            onChange={() => choose({ changedOnly: !filter.changedOnly })}
          />
          Changed only
        </label>
      </div>
      {(only || offers.length > 0) && (
        <fieldset class="found" aria-label="Functions">
          {only && (
            <button type="button" aria-pressed="true" title={`Only ${only}. Press for all functions`} onClick={release}>
              <span>{only}</span>
            </button>
          )}
          {offers.slice(0, mostOffers).map((name) => (
            <button key={name} type="button" title={`Show only ${name}`} onClick={() => take(name)}>
              <span>{name}</span>
            </button>
          ))}
          {offers.length > mostOffers && <p>and {(offers.length - mostOffers).toLocaleString("en")} more</p>}
        </fieldset>
      )}
    </>
  );
}

/** Lists the functions that the search's words are parts of, the closest first. A word may be meant for a pass. */
function functionsFound({ words, only }: Filter, { functions = [] }: Result): string[] {
  const isFound = (index: number) =>
    words.some(({ about }) => about.has(index)) && words.every(({ about, namesPass }) => namesPass || about.has(index));
  const names = functions.filter((_, index) => !only?.includes(index) && isFound(index));
  return [...new Set(names)].sort((a, b) => a.length - b.length);
}
