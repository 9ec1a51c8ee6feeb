// What became of a line of source: a row for each step that did something to it, and then what is left of it.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { LineEvent, LineHistory, Step, Survivor } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { followingOf } from "../following";
import { eventsIn, walkEvents } from "../ui/events";
import { Reasons } from "../ui/history";
import { IconButton } from "../ui/icons";
import { bringIntoView } from "../ui/phone";
import { linkingOf } from "./linking";

export function LineHistoryPanel({ experiment }: { experiment: Experiment }) {
  const [linking, following] = [linkingOf(experiment), followingOf(experiment)];
  const answer = useMemo(() => {
    const question = () => {
      const line = linking.clicked.value;
      return line && linking.run.value ? { line } : undefined;
    };
    return experiment.answer("lineHistory", { question, doing: () => "Following the line" });
  }, [experiment]);
  useLayoutEffect(() => answer.start(), [answer]);

  const shown = answer.shown.value;
  // An instruction's history covers it, and its steps are those of one run.
  const history = !following.history.value && shown?.question.run === linking.run.value ? shown?.reply : undefined;
  const panel = useRef<HTMLElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const opener = history?.line === linking.clicked.value ? linking.opener.value : undefined;
  // The end of a history is most often the answer.
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [history]);
  useLayoutEffect(() => {
    if (opener) (eventsIn(list.current).at(-1) ?? panel.current?.querySelector("button"))?.focus();
  }, [opener]);
  if (!history) return null;

  const { line, events, survivors, after } = history;
  const steps = experiment.result.value?.steps ?? [];
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") linking.close();
    else walkEvents(event, list.current);
  };
  return (
    <section ref={panel} class="history of-line" aria-label={`History of line ${line}`} onKeyDown={onKeyDown}>
      <header>
        <h3>Line {line}</h3>
        <p role="status">{verdict(history, steps)}</p>
        <IconButton icon="close" label="Close the history" onClick={() => linking.close()} />
      </header>
      {events.length + after > 0 && (
        <ol ref={list}>
          {events.map((event) => (
            <Entry key={event.step} experiment={experiment} event={event} name={steps[event.step]?.name} />
          ))}
          {after > 0 && <Survivors survivors={survivors} count={after} follow={(id) => following.follow(id, opener)} />}
        </ol>
      )}
    </section>
  );
}

function instructions(count: number): string {
  return `${count.toLocaleString("en")} instruction${count === 1 ? "" : "s"}`;
}

function verdict({ before, after, events }: LineHistory, steps: Step[]): string {
  if (before + after === 0) return "It has no instructions.";
  if (after > 0) return `${instructions(before)} in the input, ${after.toLocaleString("en")} in the output.`;
  const pass = steps[events.findLast(({ removed }) => removed)?.step ?? 0]?.name || "its manager";
  return `${instructions(before)} in the input, none in the output. The last was deleted by ${pass}.`;
}

interface EntryProps {
  experiment: Experiment;
  event: LineEvent;
  name: string | undefined;
}

function Entry({ experiment, event, name }: EntryProps) {
  const { step, added, removed, modified, moved, remarks, moreRemarks } = event;
  const deeds = [
    { count: removed, verb: "deleted", kind: "deleted", sign: "−" },
    { count: added, verb: "made", kind: "made", sign: "+" },
    { count: moved, verb: "moved", kind: "moved", sign: "↕" },
    { count: modified, verb: "changed", kind: "changed", sign: "Δ" },
  ].filter(({ count }) => count);
  const { kind, sign } = (deeds.length > 1 ? { kind: "changed", sign: "Δ" } : deeds[0]) ?? { kind: "kept", sign: "·" };
  const summary = deeds.map(({ verb, count }) => `${verb} ${count}`).join(", ");
  const select = ({ target }: MouseEvent) => {
    linkingOf(experiment).select(step, event.function);
    bringIntoView((target as Element).closest(".output"), "start");
  };
  return (
    <li class={kind}>
      <button type="button" class="event" aria-current={step === experiment.selected.value && "step"} onClick={select}>
        <span class="sign" aria-hidden="true">
          {sign}
        </span>
        <span>
          <b>{name}</b> {summary} {event.function && `in ${event.function}`}
        </span>
        <Reasons remarks={remarks} />
        {moreRemarks && <small>and {moreRemarks.toLocaleString("en")} more</small>}
      </button>
    </li>
  );
}

interface SurvivorsProps {
  survivors: Survivor[];
  count: number;
  follow(instruction: number): void;
}

function Survivors({ survivors, count, follow }: SurvivorsProps) {
  return (
    <li class="survivors">
      {survivors.map(({ instruction, function: name, text }, i) => [
        name !== survivors[i - 1]?.function && <b key={name}>In the output, in {name}</b>,
        <button key={instruction} type="button" title="Follow this instruction" onClick={() => follow(instruction)}>
          <code>{text}</code>
        </button>,
      ])}
      {count > survivors.length && <span>and {(count - survivors.length).toLocaleString("en")} more</span>}
    </li>
  );
}
