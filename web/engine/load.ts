// Fetches the engine and compiles it while it is still arriving. It runs in the worker, as unpacking takes a while.

import { unpack } from "./unpack";

async function download(file: URL): Promise<Response> {
  const response = await fetch(file).catch((error: Error) => {
    if (file.origin === globalThis.origin) throw error;
    throw new Error(`${file.origin} is out of reach, or does not send Access-Control-Allow-Origin`);
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  // A server for single-page applications answers so for any file that it lacks.
  if (response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error(`the server sent a web page in place of ${file}`);
  }
  return response;
}

export async function load(pack: URL): Promise<WebAssembly.Module> {
  const program = unpack(await download(pack));
  return WebAssembly.compileStreaming(program).catch((cause: Error) => {
    throw new Error(`the download is cut short or damaged, or this browser cannot run it: ${cause.message}`);
  });
}
