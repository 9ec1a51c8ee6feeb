// From asking for the page, with nothing cached, to the first result, beside the peer.

import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { Browser, Page } from "@playwright/test";
import type { Host } from "../tests/hosts";
import { report, rounded, sideBySide } from "./figures";
import { outputShowing } from "./painted";
import { compile, optimizeInPeer, test } from "./peer";

const visits = 3;
const chunkSize = 64 * 1024;

/** A connection that all of a visit's requests share. */
class Line {
  megabitsPerSecond = Number.POSITIVE_INFINITY;
  bytesSent = 0;
  #freeAt = 0;

  /** Makes a host send its files gzipped over this line. */
  serve(host: Host) {
    const gzipped = new Map<string, Buffer>();
    host.deliver = async (response, plain, path) => {
      const body = gzipped.get(path) ?? gzipSync(plain, { level: 6 });
      gzipped.set(path, body);
      if (path.endsWith(".wasm")) response.setHeader("Content-Type", "application/wasm");
      response.setHeader("Content-Encoding", "gzip");
      for (let at = 0; at < body.length && !response.destroyed; at += chunkSize) {
        const chunk = body.subarray(at, at + chunkSize);
        await this.#carry(chunk.length);
        response.write(chunk);
      }
      response.end();
    };
  }

  async #carry(bytes: number) {
    this.bytesSent += bytes;
    // A timer that fires late must not slow the line, so it may catch up a little.
    this.#freeAt = Math.max(this.#freeAt, performance.now() - 10) + (bytes * 8) / this.megabitsPerSecond / 1000;
    if (this.#freeAt > performance.now()) await sleep(this.#freeAt - performance.now());
  }
}

/** Gives the milliseconds since the page was asked for, when the work in it is done. */
async function visit(browser: Browser, url: string, work: (page: Page) => Promise<unknown>): Promise<number> {
  const page = await browser.newPage({ serviceWorkers: "allow" });
  await page.goto(url, { waitUntil: "commit" });
  await work(page);
  const milliseconds = await page.evaluate(() => performance.now());
  await page.close();
  return milliseconds;
}

test("cold", async ({ browser, page, host, peer }) => {
  const line = new Line();
  line.serve(host);
  line.serve(peer);
  await page.goto(peer.url);
  const ir = await compile(page, "loops.c");
  await page.close();
  const link = `${host.url}#${new URLSearchParams({ ir, passes: "default<O2>" })}`;
  const visitOurs = () => visit(browser, link, (page) => page.evaluate(outputShowing, "source_filename"));
  const visitPeer = () => visit(browser, peer.url, (page) => optimizeInPeer(page, ir));
  // These visits are not timed, since they have the files compressed.
  await visitOurs();
  line.bytesSent = 0;
  await visitPeer();
  const peerMegabytes = rounded(line.bytesSent / 1e6);

  const rows: Record<string, object> = {};
  for (const [name, speed] of Object.entries({ "50 Mbit/s": 50, unlimited: Number.POSITIVE_INFINITY })) {
    line.megabitsPerSecond = speed;
    const [ours, peers]: [number[], number[]] = [[], []];
    for (let i = 0; i < visits; i++) {
      ours.push(await visitOurs());
      peers.push(await visitPeer());
    }
    rows[name] = sideBySide(ours, peers);
  }
  report(`Cold load to the result of default<O2>, medians; the peer downloads ${peerMegabytes} MB`, rows);
});
