// One access against the others of its function: a row for each with the verdicts, and under the chosen row the reasons.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { AccessPair, Finding } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { followingOf } from "../following";
import { eventsIn, walkEvents } from "../ui/events";
import { IconButton } from "../ui/icons";
import { bringIntoView } from "../ui/phone";
import { pickingOf } from "./state";

export function AccessesPanel({ experiment }: { experiment: Experiment }) {
  const [picking, following] = [pickingOf(experiment), followingOf(experiment)];
  const [picked, chosen] = [picking.picked.value, picking.chosen.value];
  const panel = useRef<HTMLElement>(null);
  const list = useRef<HTMLOListElement>(null);
  // The button that had the focus has gone with the history.
  useLayoutEffect(() => (eventsIn(list.current)[0] ?? panel.current?.querySelector("button"))?.focus(), [picked?.spot]);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("li:has(.findings)");
    if (row) list.current?.scrollTo(0, row.offsetTop - list.current.offsetTop);
    bringIntoView(panel.current);
  }, [chosen]);
  if (!picked) return null;

  const { text, spot, pairs = [], hasMore } = picked;
  const pair = pairs.find(({ line }) => line === chosen);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") following.close();
    else walkEvents(event, list.current);
  };
  return (
    <section ref={panel} class="history accesses" aria-label="Aliasing" onKeyDown={onKeyDown}>
      <header>
        <h3>Aliasing</h3>
        <p>
          <code>{text}</code> in {picked.function}
          {spot.mode ? "" : ", in the input"}
        </p>
        <button type="button" onClick={() => picking.backToHistory()}>
          History
        </button>
        <IconButton icon="close" label="Close the aliasing" onClick={() => following.close()} />
      </header>
      {!pair && <p class="prompt">{prompt(pairs)}</p>}
      <ol ref={list} aria-live="polite">
        {pairs.map((each) => (
          <Row key={each.line} pair={each} isChosen={each === pair} choose={() => picking.choose(each.line, true)} />
        ))}
        {hasMore && <li class="prompt">These are the nearest. Pick any other in the IR.</li>}
      </ol>
    </section>
  );
}

function prompt(pairs: AccessPair[]): string {
  if (pairs.length === 0) return "This text shows no other access of the function.";
  return "Pick a second access, here or in the IR, to see why.";
}

function Row({ pair, isChosen, choose }: { pair: AccessPair; isChosen: boolean; choose(): void }) {
  const { text, isItself, alias, dependence } = pair;
  return (
    <li>
      <button type="button" class="event" aria-expanded={isChosen} onClick={choose}>
        {isItself ? <span>Itself, in other iterations</span> : <code>{text}</code>}
        <span class="verdicts">
          <Verdict finding={alias} />
          <Verdict finding={dependence} />
        </span>
      </button>
      {isChosen && (
        <dl class="findings">
          <Reasons name="Alias" finding={alias} />
          <Reasons name="Dependence" finding={dependence} />
        </dl>
      )}
    </li>
  );
}

function Verdict({ finding }: { finding: Finding | undefined }) {
  if (!finding) return null;
  const { verdict, areApart } = finding;
  return <b class={areApart ? "apart" : "meeting"}>{verdict === "none" ? "no dependence" : verdict} </b>;
}

function Reasons({ name, finding }: { name: string; finding: Finding | undefined }) {
  if (!finding) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{finding.sentences.join(" ")}</dd>
    </>
  );
}
