// The compiler's Web Worker. Its first message says where clang is; the rest are programs.

import { Clang, type Compiled, type Headers } from "./clang";
import type { Program } from "./options";
import type { Packed } from "./store";
import { unpack } from "./unpack";

/** Our own headers, from include/. The build fills it in. */
declare const TARGET_HEADERS: Headers;

/** Clang once it is unpacked. The page keeps it, so that a worker that was stopped is soon replaced. */
export interface Loaded {
  module: WebAssembly.Module;
  headers: Blob;
}

export type Reply = { loaded: Loaded } | { broken: string } | { early: Compiled } | { compiled: Compiled };

const reply: (reply: Reply) => void = (reply) => postMessage(reply);

async function load(packed: Packed): Promise<Loaded> {
  const decoder = await (await fetch("brotli_dec_wasm_bg.wasm")).arrayBuffer();
  const whole = async (parts: Blob[]) => {
    const pieces = [];
    for (const part of parts) pieces.push(await new Response(await unpack(part.stream(), decoder)).arrayBuffer());
    return pieces;
  };
  const program = await whole(packed.program);
  const bytes = new Uint8Array(program.reduce((sum, piece) => sum + piece.byteLength, 0));
  let offset = 0;
  for (const piece of program) {
    bytes.set(new Uint8Array(piece), offset);
    offset += piece.byteLength;
  }
  return { module: await WebAssembly.compile(bytes), headers: new Blob(await whole(packed.headers)) };
}

self.onmessage = async ({ data }: MessageEvent<Packed | Loaded>) => {
  try {
    const loaded = "module" in data ? data : await load(data);
    const clang = new Clang(loaded.module, { ...JSON.parse(await loaded.headers.text()), ...TARGET_HEADERS });
    self.onmessage = async ({ data }: MessageEvent<Program>) => {
      reply({ compiled: await clang.compile(data, (early) => reply({ early })) });
    };
    reply({ loaded });
  } catch (error) {
    reply({ broken: (error as Error).message });
  }
};
