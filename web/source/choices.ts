// The ways from IR to source and back, none of which loses a text.

import { batch } from "@preact/signals";
import type { Address } from "../address";
import { compiler } from "../compiler/compiler";
import { functionsIn, overlap } from "../draft";
import type { Linked, Source } from "../engine/protocol";
import type { Experiment } from "../experiment";
import type { Language } from "./state";

/** Makes the input C, C++ or, with no language, IR. A source that is put away comes back as it was. */
export function chooseLanguage(experiment: Experiment, address: Address, language: Language | undefined) {
  const { source } = experiment;
  if (!language) source.isShown.value = false;
  else if (!source.isShown.value && experiment.irFault.value?.language) takeAsSource(experiment, address, language);
  else if (source.kept.value) {
    batch(() => {
      source.language.value = language;
      source.isShown.value = true;
    });
  } else branchOff(experiment, address, { source: { text: "", language, stale: true } });
}

/** Moves source that was pasted as IR to where it belongs. */
export function takeAsSource(experiment: Experiment, address: Address, language: Language) {
  const linked = { ir: "", source: uncompiled(experiment, experiment.ir.value, language) };
  if (experiment.source.text.value) branchOff(experiment, address, linked, true);
  else experiment.restore({ ...experiment.kept.value, ...linked });
}

/** And the other way round. */
export function takeAsIR(experiment: Experiment, address: Address) {
  branchOff(experiment, address, { ir: experiment.source.text.value, source: undefined }, true);
  experiment.takeAsPasted();
}

/** What is about to be replaced stays in its own entry, of the history and of Recent. */
function branchOff(experiment: Experiment, address: Address, change: Partial<Linked>, isWork = false) {
  address.visit({ ...experiment.kept.value, ...change }, { isWork, isUndoable: true });
}

/** A new text, for the target and the level that were last chosen. */
export function uncompiled({ source }: Experiment, text: string, language: Language): Source {
  const { target, level } = source.program.value;
  return { text, language, target, level, stale: true };
}

/** IR that is pasted over what was compiled, and has none of its functions, is no edit of it. */
export function leaveSourceIfUnrelated({ source, ir }: Experiment) {
  const isRelated = overlap(functionsIn(source.compiledIR.value ?? ir.value), functionsIn(ir.value));
  if (!isRelated) source.isShown.value = false;
}

export function languageOfFile(name: string): Language | undefined {
  if (/\.[ch]$/.test(name)) return "c";
  return /\.(C|cc|cpp|cxx|c\+\+|hh|hpp)$/.test(name) ? "c++" : undefined;
}

// A level has two halves: the IR that clang writes for it, and the passes that then run.

/** Sets the first half, and the second too unless the pipeline is the user's own. */
export function chooseLevel({ source, passes }: Experiment, level: string) {
  const isPreset = /^\s*(default<O\w>)?\s*$/.test(passes.value);
  batch(() => {
    source.level.value = level;
    if (level && isPreset) passes.value = `default<${level}>`;
  });
}

/** Sets the second half, and the first too unless that would take a download. */
export function choosePreset({ source, passes }: Experiment, level: string) {
  const canCompile = source.isShown.value && !source.isDetached.value && compiler.state.value.kind === "ready";
  batch(() => {
    passes.value = `default<${level}>`;
    if (canCompile) source.level.value = level;
  });
}
