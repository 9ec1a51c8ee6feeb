// The whole page: a header, the pipeline, the three panes and a status line.

import { type Signal, untracked, useComputed, useSignal } from "@preact/signals";
import type { RenderableProps } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Address, longestFragment } from "../address";
import type { Comparison } from "../comparison";
import { isRecorded, type Playback } from "../engine/playback";
import type { Experiment } from "../experiment";
import type { Presenting } from "../lessons/presenting";
import type { Lessons } from "../lessons/state";
import { Reducer } from "../reducer";
import { OwnRules } from "../rules";
import { Compiling } from "../source/compiling";
import { type InputProps, SourcePane } from "../source/pane";
import { IRPane, PipelineBar } from "./inputs";
import { ExtrasNotice, extras, late, loadExtras } from "./late";
import { Masthead } from "./masthead";
import { OpenButton } from "./opening";
import { OutputPane } from "./output";
import { CopyButton, DismissibleNotice, Notice } from "./parts";
import { PassesPane } from "./passes";
import { Progress } from "./progress";
import { FailureActions, ReduceButton, ReducedNotice } from "./reduce";
import { IgnoredNotice } from "./repairs";
import { RulesButton, RulesPane } from "./rules";
import { staleness } from "./waiting";

const ComparedPanes = late((extras) => extras.ComparedPanes);
const Curtain = late((extras) => extras.Curtain);
const LessonPane = late((extras) => extras.LessonPane);
const Presenter = late((extras) => extras.Presenter);
const ReduceDialog = late((extras) => extras.ReduceDialog);
const SecondPipeline = late((extras) => extras.SecondPipeline);
const SlideText = late((extras) => extras.SlideText);

interface Props {
  experiment: Experiment;
  address: Address;
  engine: Playback;
  restart: Signal<string | undefined>;
  lessons: Lessons;
}

export function App({ experiment, address, engine, restart, lessons }: Props) {
  const [presenting, present] = usePresenting(experiment, lessons);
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
      <Masthead {...{ experiment, address, lessons }} onPresent={present} />
      {presenting && <Presenter presenting={presenting} />}
      {lessons.isOpen.value && <LessonPane lessons={lessons} />}
      <main>
        {presenting && <SlideText presenting={presenting} />}
        <PipelineBar experiment={experiment} title={comparison && "Pipeline A"} />
        {comparison && <SecondPipeline comparison={comparison} />}
        <Notices {...{ experiment, address, engine, restart }} />
        <ExtrasNotice />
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
          {presenting && <Curtain presenting={presenting} />}
        </div>
      </main>
      {reducer.isOpen.value && <ReduceDialog reducer={reducer} experiment={experiment} />}
      <StatusLine {...{ experiment, address, compiling, engine }}>
        <Progress experiments={comparison ? [experiment, comparison.b] : [experiment]} />
      </StatusLine>
    </>
  );
}

/** Gives the state of presenting, which is made when that is first started, and a way to start. */
function usePresenting(experiment: Experiment, lessons: Lessons) {
  const made = useSignal<Presenting | undefined>(undefined);
  const start = async () => {
    const loaded = await loadExtras();
    made.value ??= loaded && new loaded.Presenting(experiment, lessons);
    made.value?.start();
  };
  return [made.value, start] as const;
}

/** Gives the comparison while it is open. It is made when it is first opened. */
function useComparison(experiment: Experiment, engine: Playback): Comparison | undefined {
  const made = useRef<Comparison>(undefined);
  const isOpen = useComputed(() => experiment.rival.value.compare);
  const loaded = isOpen.value && extras();
  if (!loaded) return undefined;
  made.current ??= untracked(() => new loaded.Comparison(experiment, engine.openSession()));
  return made.current;
}

/** A lesson's fault stands over the live panes, where a presenter sees it too. */
function SelectNotice({ lessons }: { lessons: Lessons }) {
  const fault = lessons.selectFault.value;
  if (!fault) return null;
  return (
    <Notice kind="error">
      <p>{fault.replace(/\n\s*/, "; ")}</p>
    </Notice>
  );
}

function Notices({ experiment, address, engine, restart }: Omit<Props, "lessons">) {
  const error = experiment.engineError.value ?? engine.failure.value;
  const versions = address.versions.value;
  const retry = async () => {
    engine.prefetch();
    if (address.opening.value) await address.arrive();
    if (!address.opening.value) experiment.run();
  };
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

type StatusProps = RenderableProps<InputProps & Pick<Props, "engine">>;

function StatusLine({ experiment, address, compiling, engine, children }: StatusProps) {
  const opening = address.opening.value && !experiment.engineError.value;
  const busy = opening || experiment.busy.value;
  const isLoading = !engine.isLive.value && !engine.failure.value;
  const result = opening || (busy && isLoading) ? undefined : experiment.result.value;
  const hasMoreToCome = isLoading || experiment.checking.value || experiment.explaining.isPending.value;
  const whatIsAwaited = engine.isLive.value ? "Running…" : "Loading the engine…";
  const isStale = Boolean(experiment.wait.value);
  return (
    <footer class="status" data-busy={busy || hasMoreToCome || compiling.isBusy.value}>
      {children}
      {result ? (
        <>
          <p data-stale={isStale}>
            {experiment.rival.value.compare && "A: "}
            <b>{result.instructionsBefore.toLocaleString("en")}</b> →{" "}
            <b>{result.instructionsAfter.toLocaleString("en")}</b> instructions
            {!isRecorded(result.run) && `, ${Math.ceil(result.milliseconds)} ms`}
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
