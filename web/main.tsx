// The page's entry point.

import { render } from "preact";
import { Address, readAddress } from "./address";
import { Engine } from "./engine/engine";
import { examples } from "./examples";
import { Experiment } from "./experiment";
import { App } from "./ui/app";
import "./style/index.css";

const engine = new Engine(new URL(".", import.meta.url));
const experiment = new Experiment(engine.openSession(), readAddress() ?? examples[0]);

render(<App experiment={experiment} address={new Address(experiment)} />, document.body);
