// The history of an instruction: a row for each step that did something to it, which selects that step.

import { useLayoutEffect, useRef } from "preact/hooks";
import { AccessesPanel } from "../accesses/panel";
import { pickingOf } from "../accesses/state";
import type { Fate, HistoryEvent, Remark, Spot } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { type Followed, type Following, followingOf } from "../following";
import { eventsIn, walkEvents } from "./events";
import { IconButton } from "./icons";
import { bringIntoView } from "./phone";

export function HistoryPanel({ experiment }: { experiment: Experiment }) {
  const following = followingOf(experiment);
  const history = following.history.value;
  const opener = following.opener.value;
  const list = useRef<HTMLOListElement>(null);
  // The end of a history is most often the answer.
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [history]);
  useLayoutEffect(() => opener && eventsIn(list.current).at(-1)?.focus(), [opener]);
  const panel = useRef<HTMLElement>(null);
  const lastRun = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    // It is told anew for each edit of the pipeline, which is no request to see it.
    if (lastRun.current === undefined || lastRun.current === history?.run) bringIntoView(panel.current);
    lastRun.current = history?.run;
  }, [history]);
  const picking = pickingOf(experiment);
  const isCovered = picking.picked.value !== undefined;
  const compare = useRef<HTMLButtonElement>(null);
  // Coming back from the comparison, the focus returns to the button that opened it.
  const coveredAt = useRef<Spot | undefined>(undefined);
  useLayoutEffect(() => {
    if (!isCovered && coveredAt.current === history?.spot) compare.current?.focus();
    coveredAt.current = isCovered ? history?.spot : undefined;
  }, [isCovered]);
  if (!history) return null;
  if (isCovered) return <AccessesPanel experiment={experiment} />;
  const access = picking.offered.value;
  const isStale = history.run !== experiment.result.value?.run;

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") following.close();
    else walkEvents(event, list.current);
  };
  return (
    <section ref={panel} class="history" aria-label="History" data-stale={isStale} onKeyDown={onKeyDown}>
      <header>
        <h3>History</h3>
        <p role="status">{verdict(history)}</p>
        {access && (
          <button
            ref={compare}
            type="button"
            title="Compare it with another load, store or call"
            onClick={() => picking.open(access)}
          >
            Aliasing
          </button>
        )}
        <IconButton icon="close" label="Close the history" onClick={() => following.close()} />
      </header>
      <ol ref={list}>
        {history.events.map((event, i) => (
          <Entry
            key={i}
            {...{ event, history, following }}
            isCurrent={event.step === experiment.selected.value && event.step > 0}
          />
        ))}
        {history.fates && <Fates fates={history.fates} following={following} />}
      </ol>
    </section>
  );
}

function verdict({ events, steps, survives, verdict }: Followed): string {
  const last = events.at(-1);
  if (verdict) return `It was ${verdict}.`;
  if (survives && last?.kind === "deleted") return "A copy of it is in the output.";
  if (!survives && last) return `Deleted by ${steps[last.step]?.name || "its manager"}.`;
  if (events.some(({ kind }) => kind === "replaced")) return "What took its place is in the output.";
  return events.every(({ kind }) => kind === "input" || kind === "kept")
    ? "No pass changed it."
    : "It is in the output.";
}

/** A helper may have been copied into thousands of functions. */
const mostFates = 50;

function Fates({ fates, following }: { fates: Fate[]; following: Following }) {
  return (
    <li class="fates">
      <b>All its copies</b>
      {fates.slice(0, mostFates).map(({ summary, instruction }) =>
        instruction ? (
          <button key={summary} type="button" title="Follow this copy" onClick={() => following.follow(instruction)}>
            {summary}
          </button>
        ) : (
          <span key={summary}>{summary} at once</span>
        ),
      )}
      {fates.length > mostFates && <span>and {(fates.length - mostFates).toLocaleString("en")} more</span>}
    </li>
  );
}

const signs = { input: "•", made: "+", changed: "Δ", moved: "↕", copied: "=", replaced: "→", deleted: "−", kept: "·" };

interface EntryProps {
  event: HistoryEvent;
  history: Followed;
  following: Following;
  isCurrent: boolean;
}

function Entry({ event, history, following, isCurrent }: EntryProps) {
  const { kind, summary, remarks, other } = event;
  const isInput = kind === "input";
  return (
    <li class={kind}>
      <button type="button" class="event" aria-current={isCurrent && "step"} onClick={() => following.select(event)}>
        <span class="sign" aria-hidden="true">
          {signs[kind]}
        </span>
        <span>
          <b>{isInput ? "The input" : history.steps[event.step]?.name}</b> {summary}
          {(isInput || kind === "made") && ` in ${event.function}`}
        </span>
        {event.text && <code>{withChanges(event)}</code>}
        <Reasons remarks={remarks} />
      </button>
      {other && (
        <button type="button" class="other" onClick={() => following.follow(other)}>
          Follow the {kind === "copied" ? "copy" : "replacement"}
        </button>
      )}
    </li>
  );
}

export function Reasons({ remarks }: { remarks: Remark[] | undefined }) {
  return (
    <>
      {remarks?.map(({ text, missed }, i) => (
        <small key={i}>
          {missed && <em>missed: </em>}
          {text}
        </small>
      ))}
    </>
  );
}

function withChanges({ text = "", changes = [] }: HistoryEvent) {
  return text.split("\n").map((line, number) => {
    const spans = changes.filter((span) => span.line === number);
    const parts = spans.map(({ from, to }, i) => [
      line.slice(spans[i - 1]?.to ?? 0, from),
      <mark key={from}>{line.slice(from, to)}</mark>,
    ]);
    return [number > 0 && "\n", parts, line.slice(spans.at(-1)?.to ?? 0)];
  });
}
