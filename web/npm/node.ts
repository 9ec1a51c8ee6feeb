// The package's entry point in Node.

import { nodeHost } from "../engine/node";
import { optimizer } from "./optimize";

export { CheckError, InputError } from "./optimize";
export const optimize = optimizer(nodeHost);
