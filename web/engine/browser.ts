// Loads and starts the engine in a browser, from the folder of the bundle that holds this file.

import type { Host } from "./engine";
import { workerEntry } from "./entry";
import { crashMessage } from "./protocol";

// Written out in full, which is how an application's bundler finds the files that it must copy.
const pack = new URL("./optplay.pack", import.meta.url);
const entry = workerEntry(new URL("./worker.js", import.meta.url));

const causeOf = (event: ErrorEvent) => event.message || "its script did not load";

/** The worker that loaded the engine, until it is given work. */
let idle: Worker | undefined;

export const browserHost: Host = {
  async compile() {
    const worker = new Worker(entry);
    const loaded = await new Promise<WebAssembly.Module | string>((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => resolve(causeOf(event));
      worker.postMessage(pack.href);
    });
    if (typeof loaded === "string") {
      worker.terminate();
      throw new Error(loaded);
    }
    idle = worker;
    return loaded;
  },

  spawn(receive) {
    const worker = idle ?? new Worker(entry);
    idle = undefined;
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive(crashMessage(causeOf(event)));
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  },
};
