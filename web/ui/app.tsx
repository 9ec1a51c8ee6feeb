// The whole page: a header, the pipeline, the three panes and a status line.

import { type Signal, useSignal } from "@preact/signals";
import type { RenderableProps } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Address, longestFragment } from "../address";
import { whatThisIs } from "../credit";
import type { Engine } from "../engine/engine";
import { examples } from "../examples";
import type { Experiment } from "../experiment";
import { LessonPane, LessonsButton, SelectNotice } from "../lessons/pane";
import { Curtain, PresentButton, Presenter, SlideText } from "../lessons/presenter";
import { Presenting } from "../lessons/presenting";
import type { Lessons } from "../lessons/state";
import { Reducer } from "../reducer";
import { OwnRules } from "../rules";
import { Compiling } from "../source/compiling";
import { type InputProps, SourcePane } from "../source/pane";
import { CompareButton, ComparedPanes, SecondPipeline, useComparison } from "./compare";
import { HelpButton } from "./help";
import { IRPane, PipelineBar } from "./inputs";
import { OpenButton } from "./opening";
import { OutputPane } from "./output";
import { CopyButton, DismissibleNotice, Notice } from "./parts";
import { PassesPane } from "./passes";
import { Progress } from "./progress";
import { RecentButton } from "./recent";
import { FailureActions, ReduceButton, ReduceDialog, ReducedNotice } from "./reduce";
import { IgnoredNotice } from "./repairs";
import { RulesButton, RulesPane } from "./rules";
import { ShareButton } from "./share";
import { staleness } from "./waiting";

interface Props {
  experiment: Experiment;
  address: Address;
  engine: Engine;
  restart: Signal<string | undefined>;
  lessons: Lessons;
}

export function App({ experiment, address, engine, restart, lessons }: Props) {
  const presenting = useMemo(() => new Presenting(experiment, lessons), [experiment]);
  const comparison = useComparison(experiment, engine);
  const fileFailure = useSignal<string | undefined>(undefined);
  const rules = useMemo(() => new OwnRules(experiment), [experiment]);
  const reducer = useMemo(() => new Reducer(experiment, address), [experiment]);
  const compiling = useMemo(() => new Compiling(experiment), [experiment]);
  const onOpened = (failure?: string) => {
    fileFailure.value = failure;
  };
  return (
    <>
      <header class="masthead">
        <h1>
          opt<span>play</span>
        </h1>
        <p>An {whatThisIs}</p>
        <div class="tools">
          <ExamplePicker address={address} />
          <RecentButton address={address} />
          <LessonsButton lessons={lessons} />
          <CompareButton experiment={experiment} />
          <PresentButton presenting={presenting} />
        </div>
        <HelpButton />
        <CopyButton label="Copy link" text={() => address.link()} disabled={address.overflowed.value} />
        <ShareButton experiment={experiment} address={address} />
      </header>
      <Presenter presenting={presenting} />
      <LessonPane lessons={lessons} />
      <main>
        <SlideText presenting={presenting} />
        <PipelineBar experiment={experiment} title={comparison && "Pipeline A"} />
        {comparison && <SecondPipeline comparison={comparison} />}
        <Notices experiment={experiment} address={address} restart={restart} />
        <SelectNotice lessons={lessons} />
        <ReducedNotice reducer={reducer} address={address} />
        <DismissibleNotice kind="error" cause={fileFailure}>
          {fileFailure.value}
        </DismissibleNotice>
        <div class="panes">
          <div class="column ir">
            {experiment.source.isShown.value && <SourcePane {...{ experiment, address, compiling }} />}
            <IRPane {...{ experiment, address, compiling }}>
              <RulesButton rules={rules} />
              <ReduceButton reducer={reducer} experiment={experiment} />
              <OpenButton experiment={experiment} address={address} onOutcome={onOpened} />
            </IRPane>
            <RulesPane rules={rules} experiment={experiment} />
          </div>
          {comparison ? (
            <ComparedPanes comparison={comparison} />
          ) : (
            <>
              <PassesPane experiment={experiment} ifFailed={<FailureActions reducer={reducer} address={address} />} />
              <OutputPane experiment={experiment} />
            </>
          )}
          <Curtain presenting={presenting} />
        </div>
      </main>
      {reducer.isOpen.value && <ReduceDialog reducer={reducer} experiment={experiment} />}
      <StatusLine {...{ experiment, address, compiling }}>
        <Progress experiments={comparison ? [experiment, comparison.b] : [experiment]} />
      </StatusLine>
    </>
  );
}

function ExamplePicker({ address }: { address: Address }) {
  const pick = (select: HTMLSelectElement) => {
    const example = examples[select.selectedIndex - 1];
    select.selectedIndex = 0;
    if (example) address.visit(example);
  };
  return (
    <select class="quiet" aria-label="Examples" onChange={(event) => pick(event.currentTarget)}>
      <option hidden>Examples</option>
      {examples.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </select>
  );
}

function Notices({ experiment, address, restart }: Pick<Props, "experiment" | "address" | "restart">) {
  const error = experiment.engineError.value;
  const versions = address.versions.value;
  const retry = () => (address.opening.value ? address.arrive().then(() => experiment.run()) : experiment.run());
  return (
    <>
      {error && (
        <Notice kind="error">
          <p>{error} Your text is safe.</p>
          <button type="button" onClick={retry}>
            Try again
          </button>
        </Notice>
      )}
      {!error && (
        <DismissibleNotice kind="warning" cause={restart}>
          The engine was restarted: {restart.value}. Your text is safe.
        </DismissibleNotice>
      )}
      {address.draft.unsaved.value && !address.overflowed.value && (
        <Notice kind="warning">
          <p>
            The browser’s storage is full or switched off, so this is not kept under Recent. It is still in the address:
            copy the link before you close the tab.
          </p>
        </Notice>
      )}
      {address.overflowed.value && (
        <Notice kind="warning">
          <p>
            This experiment is too large for a link{address.draft.unsaved.value && ", and for the browser to keep"}. A
            link has at most {longestFragment.toLocaleString("en")} characters.
          </p>
        </Notice>
      )}
      <DismissibleNotice kind="error" cause={address.refusal}>
        Nothing was opened, because {address.refusal.value}. Your own work is untouched.
      </DismissibleNotice>
      <DismissibleNotice kind="info" cause={address.versions}>
        This link was made with optplay {versions?.made.slice(0, 40)}. This is {versions?.opened}, so the output may
        differ.
      </DismissibleNotice>
      <IgnoredNotice experiment={experiment} />
    </>
  );
}

function StatusLine({ experiment, address, compiling, children }: RenderableProps<InputProps>) {
  const opening = address.opening.value && !experiment.engineError.value;
  const result = opening ? undefined : experiment.result.value;
  const busy = opening || experiment.busy.value;
  const hasMoreToCome = experiment.checking.value || experiment.explaining.isPending.value;
  const hasAnswered = useRef(false);
  hasAnswered.current ||= !busy;
  const whatIsAwaited = hasAnswered.current ? "Running…" : "Loading the engine…";
  const isStale = Boolean(experiment.wait.value);
  return (
    <footer class="status" data-busy={busy || hasMoreToCome || compiling.isBusy.value}>
      {children}
      {result ? (
        <>
          <p data-stale={isStale}>
            {experiment.rival.value.compare && "A: "}
            <b>{result.instructionsBefore.toLocaleString("en")}</b> →{" "}
            <b>{result.instructionsAfter.toLocaleString("en")}</b> instructions, {Math.ceil(result.milliseconds)} ms
            {experiment.stale.value && " (last good result)"}
          </p>
          <code {...staleness(experiment.wait.value)}>{result.command}</code>
          <CopyButton label="Copy command" text={() => result.command} disabled={isStale} />
        </>
      ) : (
        <p>{busy ? whatIsAwaited : "No result yet"}</p>
      )}
    </footer>
  );
}
