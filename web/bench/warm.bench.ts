// default<O2> in an engine that has already run it, beside the peer. It is timed as the page asks for it after a key,
// from the request to the output and the unpacked tree.

import { openEngine, optimize } from "../tests/driver";
import { expect } from "../tests/fixtures";
import { report, sideBySide } from "./figures";
import { compile, optimizeInPeer, test } from "./peer";

const lineCount = (text: string) => text.split("\n").length - 1;

test("warm", async ({ page, context, host, peer }) => {
  const engine = await openEngine(page, host);
  const peerPage = await context.newPage();
  await peerPage.goto(peer.url);
  const inputs = [
    { name: "C, one function", runs: 40, ir: await compile(peerPage, "loops.c") },
    { name: "C, many functions", runs: 10, ir: await compile(peerPage, "loops.c", "-DMANY") },
    { name: "C++", runs: 10, ir: await compile(peerPage, "containers.cpp", "-fno-exceptions") },
  ];
  const rows: Record<string, object> = {};
  for (const { name, runs, ir } of inputs) {
    // The two take turns, so that whatever else the machine does slows both. The first half only warms them up.
    const pairs = [];
    for (let i = 0; i < runs; i++) {
      pairs.push({ ours: await optimize(engine, ir, "default<O2>"), peers: await optimizeInPeer(peerPage, ir) });
    }
    const warm = pairs.slice(runs / 2);
    const outputs = [warm[0]?.ours.ir ?? "", warm[0]?.peers.ir ?? ""];
    for (const output of outputs) expect(output).toContain(" = phi ");
    rows[name] = {
      lines: lineCount(ir),
      steps: warm[0]?.ours.steps,
      ...sideBySide(
        warm.map(({ ours }) => ours.milliseconds),
        warm.map(({ peers }) => peers.milliseconds),
      ),
      "lines out": outputs.map(lineCount).join(" / "),
    };
  }
  report("Warm default<O2>, to output and tree, medians", rows);
});
