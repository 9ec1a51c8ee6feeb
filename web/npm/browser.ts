// The package's entry point in browsers.

import { browserHost } from "../engine/browser";
import { Engine } from "../engine/engine";
import { optimizer } from "./optimize";
import { prover } from "./prove";

const engine = new Engine(browserHost);

export { CheckError, InputError } from "./optimize";
export const optimize = optimizer(engine);
export const prove = prover(engine);
