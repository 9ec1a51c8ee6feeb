// Records what the page asks for the opening example and for each step of each lesson, and what the engine replies.
// It opens each in the page's own classes, so it cannot ask otherwise than the page does. It runs beside an engine:
// node recorder.js OUTDIR

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Comparison } from "../comparison";
import { Engine, type Session } from "../engine/engine";
import { nodeHost } from "../engine/node";
import { keyOf, type Recording, renumbered, runIn } from "../engine/playback";
import type { Linked, Outcome } from "../engine/protocol";
import { examples } from "../examples";
import { Experiment } from "../experiment";
import { GraphState } from "../graph/state";
import { builtIn } from "../lessons/library";
import { ProofState } from "../proof/state";
import { OwnRules } from "../rules";
import { RunState } from "../run/state";
import { linkingOf } from "../source/linking";
import { StepsState } from "../steps/state";

const engine = new Engine(nodeHost);
/** The number of each recorded run, by its input. It is the same in all recordings. */
const recordedRuns = new Map<string, number>();
/** The engine's number for each of those. */
const numbers = new Map<unknown, number>();
let underWay = 0;

function recordingSession(recording: Recording): Session {
  const live = engine.openSession();
  return async (method, params) => {
    const key = keyOf(method, params);
    underWay++;
    const reply = await live(method, renumbered(params, numbers)).finally(() => underWay--);
    const run = runIn(reply);
    if (run !== undefined) {
      // Steps that differ only in their view must share a number, as the page does not run the second.
      const input = keyOf(method, { ...params, explain: undefined });
      const recorded = recordedRuns.get(input) ?? -1 - recordedRuns.size;
      recordedRuns.set(input, recorded);
      numbers.set(recorded, run);
      // The time that it took here says nothing of the reader's machine, and equal sources must give equal bytes.
      Object.assign((reply as Outcome).result ?? {}, { run: recorded, milliseconds: 0 });
    }
    if (reply !== null) recording[key] = reply;
    return reply;
  };
}

/** Waits until the experiments ask nothing more. */
async function settled(...experiments: (Experiment | undefined)[]) {
  do await sleep(1);
  while (underWay > 0 || experiments.some((each) => each?.busy.value));
}

/** Starts what the output pane would. Nothing is drawn here, so a graph gets only as far as its layout. */
function startView(experiment: Experiment) {
  const tab = experiment.tab.value.split("/")[0];
  linkingOf(experiment);
  if (tab === "graph") GraphState.of(experiment).start();
  if (tab === "steps") StepsState.of(experiment).start();
  if (tab === "graph" || tab === "run") RunState.of(experiment);
  if (tab === "proof") ProofState.of(experiment);
}

async function record(linked: Linked, recording: Recording) {
  const experiment = new Experiment(recordingSession(recording), linked);
  const second = linked.compare ? new Comparison(experiment, recordingSession(recording)).b : undefined;
  new OwnRules(experiment);
  startView(experiment);
  if (second) startView(second);
  await settled(experiment, second);
  if (experiment.engineError.value) throw new Error(experiment.engineError.value);
  await experiment.ask("narrators", {});
  if (linked.step) await experiment.askAboutResult("checkSelect", { step: linked.step });
}

/** Replies come in no fixed order, so they are sorted. */
function write(name: string, recording: Recording) {
  const sorted = Object.entries(recording).sort(([a], [b]) => (a < b ? -1 : 1));
  writeFileSync(join(process.argv[2] ?? ".", name), JSON.stringify(Object.fromEntries(sorted)));
}

const opening: Recording = {};
await record(examples[0], opening);
write("opening.json", opening);
for (const { name, text } of builtIn) {
  const recording: Recording = {};
  const lesson = await recordingSession(recording)("readLesson", { text });
  for (const step of lesson?.steps ?? []) await record(step.experiment, recording);
  write(`lesson-${name}.json`, recording);
}
