// The page's entry point.

import { signal } from "@preact/signals";
import { render } from "preact";
import { Address } from "./address";
import { browserHost } from "./engine/browser";
import { Engine } from "./engine/engine";
import { examples } from "./examples";
import { Experiment } from "./experiment";
import { Lessons } from "./lessons/state";
import { keepOffline } from "./offline/register";
import { App } from "./ui/app";
import "./style/index.css";

/** Why the worker was last replaced. */
const restart = signal<string | undefined>(undefined);
const engine = new Engine(browserHost, (cause) => {
  restart.value = cause;
});
engine.prefetch();
const experiment = new Experiment(engine.openSession(), { ir: "", passes: "" });
const address = new Address(experiment, engine.openSession(), examples[0]);
const lessons = new Lessons(experiment, address);

render(
  <App experiment={experiment} address={address} engine={engine} restart={restart} lessons={lessons} />,
  document.body,
);
keepOffline(experiment.busy);
