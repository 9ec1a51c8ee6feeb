// The page's entry point. start.ts has run before it.

import { signal } from "@preact/signals";
import { render } from "preact";
import { Address } from "./address";
import { Engine } from "./engine/engine";
import { Playback, type Recording } from "./engine/playback";
import { examples } from "./examples";
import { Experiment } from "./experiment";
import { Lessons } from "./lessons/state";
import { keepOffline } from "./offline/register";
import { host } from "./start.js";
import { App } from "./ui/app";
import { prefetchExtras } from "./ui/late";
import { until } from "./until";
import "./style/index.css";

/** The engine's replies about the opening example. The build fills it in. */
declare const OPENING: Recording;

/** Why the worker was last replaced. */
const restart = signal<string | undefined>(undefined);
const onRestart = (cause: string) => {
  restart.value = cause;
};
const engine = new Playback(new Engine(host, onRestart), OPENING);
const experiment = new Experiment(engine.openSession(), { ir: "", passes: "" });
const address = new Address(experiment, engine.openSession(), examples[0]);
const lessons = new Lessons(experiment, address, engine);

render(<App {...{ experiment, address, engine, restart, lessons }} />, document.body);
fetchTheRest();

/** Nothing is fetched that would compete with the first result, or after that with the engine. */
async function fetchTheRest() {
  await until(() => !experiment.busy.value);
  // A person stirs before using anything.
  for (const type of ["pointermove", "pointerdown", "keydown"]) {
    addEventListener(type, prefetchExtras, { once: true, capture: true });
  }
  if (!engine.failure.value) setTimeout(() => engine.prefetch());
  await until(() => engine.isLive.value);
  keepOffline();
}
