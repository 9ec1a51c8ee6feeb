// Hosts that a test can reconfigure or take down: one for the site, and one for somebody's docs.

import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import type { Linked } from "../engine/protocol";
import { test as base, identity, optplay } from "./fixtures";

export const repository = fileURLToPath(new URL("../../", import.meta.url));

const types: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export class Host {
  folder = join(repository, "dist/site");
  headers: Record<string, string> = {};
  /** Files that are served in place of the folder's. Null makes one missing. */
  readonly files = new Map<string, string | null>();
  readonly requests: string[] = [];
  /** While set, every connection is dropped. */
  down = false;
  /** Sends a file, after the headers have been set. */
  deliver = (response: ServerResponse, body: Buffer | string, _path: string): unknown => response.end(body);
  url = "";

  readonly #server = createServer(async (request, response) => {
    if (this.down) return request.socket.destroy();
    const path = new URL(request.url ?? "", this.url).pathname.replace(/\/$/, "/index.html").slice(1);
    this.requests.push(path);
    const name = path.replace(/^release-\w+\//, "");
    const body = this.files.has(name)
      ? this.files.get(name)
      : await readFile(join(this.folder, path)).catch(() => null);
    const type = types[extname(path)] ?? "application/octet-stream";
    response.setHeaders(new Map(Object.entries({ "Content-Type": type, ...this.headers })));
    return body === null ? response.writeHead(404).end() : this.deliver(response, body ?? "", path);
  });

  async lend(use: (host: Host) => Promise<void>) {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/`;
    await use(this);
    this.#server.close().closeAllConnections();
  }

  /** Serves a page with this body, and gives its address. */
  publish(body: string): string {
    this.files.set("index.html", `<!doctype html><html lang="en"><title>Docs</title><main><h1>Docs</h1>${body}</main>`);
    return this.url;
  }
}

export const test = base.extend<{ host: Host; docs: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures used
  host: ({}, use) => Object.assign(new Host(), { headers: { "Access-Control-Allow-Origin": "*" } }).lend(use),
  // biome-ignore lint/correctness/noEmptyPattern: as above
  docs: ({}, use) => new Host().lend(use),
});

export function escapeHTML(text: string): string {
  return text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
}

export function embed(ir: string, attributes = 'passes="mem2reg"'): string {
  return `<opt-play ${attributes}><pre>${escapeHTML(ir)}</pre></opt-play>`;
}

/** An embed of mem2reg, whose record the command has written. */
export function recordedEmbed(attributes = ""): string {
  const folder = mkdtempSync(join(tmpdir(), "optplay-"));
  const page = join(folder, "page.html");
  const unrecorded = embed(identity("f"), `passes="mem2reg" recorded ${attributes}`);
  writeFileSync(page, unrecorded.replace("</opt-play>", "<details><pre></pre></details></opt-play>"));
  optplay(["check", "-update", page]);
  const markup = readFileSync(page, "utf8");
  rmSync(folder, { recursive: true });
  return markup;
}

export function fragment(experiment: Linked): string {
  return `#v1=${deflateSync(JSON.stringify(experiment)).toString("base64url")}`;
}
