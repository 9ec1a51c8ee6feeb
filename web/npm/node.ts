// The package's entry point in Node.

import { Engine } from "../engine/engine";
import { nodeHost } from "../engine/node";
import { optimizer } from "./optimize";
import { prover } from "./prove";

const engine = new Engine(nodeHost);

export { CheckError, InputError } from "./optimize";
export const optimize = optimizer(engine);
export const prove = prover(engine);
