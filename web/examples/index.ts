// The experiments that the page offers. It opens on the first.
//
// Where there is a .c file, `go test ./playground/lesson -update` writes the .ll file and lines.json from it.

import type { Linked } from "../engine/protocol";
import aggregateC from "./aggregate.c";
import aggregateIR from "./aggregate.ll";
import constantsC from "./constants.c";
import constantsIR from "./constants.ll";
import deadC from "./dead.c";
import deadIR from "./dead.ll";
import escapeC from "./escape.c";
import escapeIR from "./escape.ll";
import hoistC from "./hoist.c";
import hoistIR from "./hoist.ll";
import lines from "./lines.json";
import loopForm from "./loop-form.ll";
import peepholeC from "./peephole.c";
import peepholeIR from "./peephole.ll";
import redundantC from "./redundant.c";
import redundantIR from "./redundant.ll";
import ssaC from "./ssa.c";
import ssaIR from "./ssa.ll";
import threadingC from "./threading.c";
import threadingIR from "./threading.ll";
import weighC from "./weigh.c";
import weighIR from "./weigh.ll";

export interface Example extends Linked {
  title: string;
}

function compiled(text: string, ir: string, lines: string): Pick<Linked, "source" | "ir"> {
  return { source: { text, language: "c", lines }, ir };
}

export const examples: [Example, ...Example[]] = [
  {
    title: "A loop, step by step",
    ...compiled(weighC, weighIR, lines.weigh),
    passes: "mem2reg,gvn,instcombine,loop-mssa(loop-rotate,licm),simplifycfg",
  },
  { title: "From memory to SSA", ...compiled(ssaC, ssaIR, lines.ssa), passes: "mem2reg" },
  { title: "What stays in memory", ...compiled(escapeC, escapeIR, lines.escape), passes: "mem2reg" },
  {
    title: "Splitting a struct",
    ...compiled(aggregateC, aggregateIR, lines.aggregate),
    passes: "mem2reg,sroa,early-cse",
  },
  {
    title: "Peepholes",
    ...compiled(peepholeC, peepholeIR, lines.peephole),
    passes: "function(mem2reg),function(instcombine)",
    step: { name: "function", nth: 1 },
    view: "diff",
  },
  {
    title: "A partly redundant load",
    ...compiled(redundantC, redundantIR, lines.redundant),
    passes: "mem2reg,gvn",
    step: { name: "gvn", unit: "@twice" },
    view: "diff",
  },
  {
    title: "Optimistic constants",
    ...compiled(constantsC, constantsIR, lines.constants),
    passes: "mem2reg,sccp,simplifycfg",
  },
  { title: "Jump threading", ...compiled(threadingC, threadingIR, lines.threading), passes: "mem2reg,jump-threading" },
  {
    title: "Dead code",
    ...compiled(deadC, deadIR, lines.dead),
    passes: "mem2reg,dce",
    step: { name: "dce", unit: "@dead" },
    view: "diff",
  },
  {
    title: "Why licm needs loop-rotate",
    ...compiled(hoistC, hoistIR, lines.hoist),
    passes: "mem2reg,loop-mssa(loop-rotate,licm)",
  },
  { title: "Canonical loop form", ir: loopForm, passes: "function(loop(no-op-loop))" },
  {
    title: "Dominators and frontiers",
    ...compiled(ssaC, ssaIR, lines.ssa),
    passes: "print<domtree>,print<domfrontier>,mem2reg",
    view: "graph/dominators",
  },
];
