// The package's entry point in Node.

import { nodeHost } from "../engine/node";
import { optimizer } from "./optimize";

export { InputError } from "./optimize";
export const optimize = optimizer(nodeHost);
