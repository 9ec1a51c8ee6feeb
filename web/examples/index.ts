// The experiments that the page offers. It opens on the first.

import type { Linked } from "../engine/protocol";
import aggregate from "./aggregate.ll";
import constants from "./constants.ll";
import dead from "./dead.ll";
import escapes from "./escape.ll";
import hoist from "./hoist.ll";
import loopForm from "./loop-form.ll";
import peephole from "./peephole.ll";
import redundant from "./redundant.ll";
import ssa from "./ssa.ll";
import threading from "./threading.ll";
import weigh from "./weigh.ll";

export interface Example extends Linked {
  title: string;
}

export const examples: [Example, ...Example[]] = [
  {
    title: "A loop, step by step",
    passes: "mem2reg,gvn,instcombine,loop-mssa(loop-rotate,licm),simplifycfg",
    ir: weigh,
  },
  { title: "From memory to SSA", passes: "mem2reg", ir: ssa },
  { title: "What stays in memory", passes: "mem2reg", ir: escapes },
  { title: "Splitting a struct", passes: "mem2reg,sroa,early-cse", ir: aggregate },
  { title: "Peepholes", passes: "instcombine", ir: peephole, view: "diff" },
  { title: "A partly redundant load", passes: "gvn", ir: redundant, view: "diff" },
  { title: "Optimistic constants", passes: "sccp,simplifycfg", ir: constants },
  { title: "Jump threading", passes: "jump-threading", ir: threading },
  { title: "Dead code", passes: "dce", ir: dead, view: "diff" },
  { title: "Why licm needs loop-rotate", passes: "loop-mssa(loop-rotate,licm)", ir: hoist },
  { title: "Canonical loop form", passes: "function(loop(no-op-loop))", ir: loopForm },
  {
    title: "Dominators and frontiers",
    passes: "print<domtree>,print<domfrontier>,mem2reg",
    ir: ssa,
    view: "graph/dominators",
  },
];
