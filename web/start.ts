// The page's first script. A link needs the engine, so this starts its download while the rest of the page is on its way.

import { browserHost } from "./engine/browser";
import type { Host } from "./engine/engine";

let early = location.hash ? browserHost.compile() : undefined;
early?.catch(() => {}); // It is reported when the page takes it.

export const host: Host = {
  ...browserHost,
  compile() {
    const compiling = early ?? browserHost.compile();
    early = undefined;
    return compiling;
  },
};
