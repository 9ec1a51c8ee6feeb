// The experiments that the page offers. It opens on the first.

import type { Linked } from "../engine/protocol";
import aggregate from "./aggregate.ll";
import dead from "./dead.ll";
import escapes from "./escape.ll";
import loopForm from "./loop-form.ll";
import ssa from "./ssa.ll";
import sum from "./sum.ll";

export interface Example extends Linked {
  title: string;
}

export const examples: [Example, ...Example[]] = [
  { title: "A loop, step by step", passes: "mem2reg,lcssa,dce", ir: sum },
  { title: "From memory to SSA", passes: "mem2reg", ir: ssa },
  { title: "What stays in memory", passes: "mem2reg", ir: escapes },
  { title: "Splitting a struct", passes: "mem2reg,sroa,early-cse", ir: aggregate },
  { title: "Dead code", passes: "dce", ir: dead },
  { title: "Canonical loop form", passes: "function(loop(no-op-loop))", ir: loopForm },
  { title: "Dominators and frontiers", passes: "print<domtree>,print<domfrontier>,mem2reg", ir: ssa },
];
