// The package's entry point in browsers.

import { browserHost } from "../engine/browser";
import { optimizer } from "./optimize";

export { CheckError, InputError } from "./optimize";
export const optimize = optimizer(browserHost);
