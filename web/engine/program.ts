// Runs the Go engine inside a worker, in a browser or in Node.

import "go:wasm_exec";
import { crashMessage } from "./protocol";

declare const Go: new () => {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

type Channel = (json: string) => void;

/** Runs a task after the messages that are waiting. */
const later: (task: () => void) => void = globalThis.setImmediate ?? laterByMessage();

/** A browser would hold each timer back by 4 ms, which is a sixth of a long run. */
function laterByMessage() {
  const { port1, port2 } = new MessageChannel();
  const tasks: (() => void)[] = [];
  port1.onmessage = () => tasks.shift()?.();
  return (task: () => void) => {
    tasks.push(task);
    port2.postMessage(null);
  };
}

/** Starts the program, and gives the function that takes its requests. It answers through `send`. */
export function start(module: WebAssembly.Module, send: Channel): Channel {
  const crash = (cause: unknown) => send(crashMessage(cause));
  // Go's bridge hands over its receiver through `optplayHost`.
  const started = new Promise<Channel>((listen) => {
    Object.assign(globalThis, { optplayHost: { listen, send, later } });
    const go = new Go();
    const ranOut = watchForOutOfMemory();
    WebAssembly.instantiate(module, go.importObject)
      .then((instance) => go.run(instance))
      .then(() => crash(ranOut() ? "it ran out of memory" : "it met a fatal error"), crash);
  });
  return (request) => started.then((receive) => receive(request)).catch(crash);
}

/** Go says why it dies only on standard error, which its glue writes through this global. */
function watchForOutOfMemory(): () => boolean {
  const { fs } = globalThis as unknown as { fs: { writeSync(fd: number, bytes: Uint8Array): number } };
  const write = fs.writeSync.bind(fs);
  let ranOut = false;
  fs.writeSync = (fd, bytes) => {
    ranOut ||= new TextDecoder().decode(bytes).includes("out of memory");
    return write(fd, bytes);
  };
  return () => ranOut;
}
