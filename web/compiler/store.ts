// Downloads the parts of clang, and keeps them. A part is kept only when it is whole, so a download resumes at the
// first one that is missing.

import { buf as crc32 } from "crc-32";

export interface Part {
  file: string;
  bytes: number;
  crc: number;
}

/** What the build wrote. The folder is named after its contents, so it outlasts our releases. */
export interface Manifest {
  folder: string;
  program: Part[];
  headers: Part[];
}

export type Packed = Record<"program" | "headers", Blob[]>;

function isWhole(part: Part, content: Uint8Array): boolean {
  return content.length === part.bytes && crc32(content) === part.crc;
}

export class Store {
  readonly #manifest: Manifest;
  readonly #parts: Part[];
  readonly #folder: URL;
  /** Unlike the names that the service worker clears. Several sites may share an origin, and so its caches. */
  readonly #cachePrefix: string;
  readonly #cacheName: string;
  /** The parts that the browser would not keep: over plain HTTP, or on a full disk. They last as long as the page. */
  readonly #unkept = new Map<Part, Blob>();

  constructor(manifest: Manifest, site: URL) {
    this.#manifest = manifest;
    this.#parts = [...manifest.program, ...manifest.headers];
    this.#folder = new URL(`${manifest.folder}/`, site);
    this.#cachePrefix = `optplay-compiler ${site} `;
    this.#cacheName = this.#cachePrefix + manifest.folder;
  }

  get bytes(): number {
    return bytesOf(this.#parts);
  }

  #address(part: Part): URL {
    return new URL(part.file, this.#folder);
  }

  async #find(part: Part): Promise<Response | undefined> {
    const unkept = this.#unkept.get(part);
    if (unkept) return new Response(unkept);
    try {
      return await caches.match(this.#address(part), { cacheName: this.#cacheName });
    } catch {
      return undefined;
    }
  }

  /** Reads no part, and asks nothing of the network. */
  async missing(): Promise<Part[]> {
    const found = await Promise.all(this.#parts.map((part) => this.#find(part)));
    return this.#parts.filter((_, index) => !found[index]);
  }

  /** @param progress is told how many bytes of the whole are here */
  async download(signal: AbortSignal, progress: (done: number) => void) {
    const missing = await this.missing();
    let done = this.bytes - bytesOf(missing);
    for (const part of missing) {
      const content = await this.#fetch(part, signal, (bytes) => progress(done + bytes));
      done += part.bytes;
      try {
        await (await caches.open(this.#cacheName)).put(this.#address(part), new Response(content));
      } catch {
        this.#unkept.set(part, content);
      }
    }
    await this.#dropOlderCompilers().catch(() => {});
  }

  async #fetch(part: Part, signal: AbortSignal, progress: (bytes: number) => void): Promise<Blob> {
    const interrupted = () => Promise.reject(new Error("the connection failed"));
    progress(0);
    // The browser's own cache would hold a second copy, and would give a damaged one again.
    const response = await fetch(this.#address(part), { signal, cache: "no-store" }).catch(interrupted);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${part.file}`);
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        bytes += chunk.length;
        progress(Math.min(bytes, part.bytes));
        output.enqueue(chunk);
      },
    });
    const content = await new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(interrupted);
    if (!isWhole(part, new Uint8Array(content))) throw new Error(`${part.file} arrived damaged`);
    return new Blob([content]);
  }

  async #dropOlderCompilers() {
    const older = (await caches.keys()).filter(
      (name) => name.startsWith(this.#cachePrefix) && name !== this.#cacheName,
    );
    await Promise.all(older.map((name) => caches.delete(name)));
  }

  /** Gives nothing if a part has been lost or damaged since it was kept. That part is then missing. */
  async read(): Promise<Packed | undefined> {
    const packed: Packed = { program: [], headers: [] };
    for (const kind of ["program", "headers"] as const) {
      for (const part of this.#manifest[kind]) {
        const kept = await this.#find(part);
        if (!kept) return undefined;
        const content = await kept.arrayBuffer().catch(() => new ArrayBuffer(0));
        if (!isWhole(part, new Uint8Array(content))) {
          await (await caches.open(this.#cacheName)).delete(this.#address(part));
          return undefined;
        }
        packed[kind].push(new Blob([content]));
      }
    }
    return packed;
  }
}

export function bytesOf(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + part.bytes, 0);
}
