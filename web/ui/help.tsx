// The Help dialog: how to get IR, what the signs mean, and the keys.

import type { ComponentChildren } from "preact";
import { whatThisIs } from "../credit";
import { Dialog } from "./dialog";
import { CopyButton } from "./parts";

type Entry = [term: ComponentChildren, meaning: string];

const commands = [
  ["C, C++", "clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm file.c"],
  ["Rust", "rustc --emit=llvm-ir --crate-type=lib -C opt-level=3 -C no-prepopulate-passes file.rs"],
] as const;

const marker = (state: string, name: string) => (
  <span class={state} role="img" aria-label={name}>
    <span class="marker" />
  </span>
);

const amount = (kind: string, text: string) => (
  <span class="amounts">
    <span class={kind}>{text}</span>
  </span>
);

const signs: Entry[] = [
  [marker("changed", "Filled dot"), "The pass changed the IR"],
  [marker("unchanged", "Ring"), "It changed nothing"],
  [marker("skipped", "Dash"), "It was skipped"],
  [amount("removed", "−3"), "Instructions removed"],
  [amount("added", "+2"), "Instructions added"],
  [amount("modified", "Δ1"), "Instructions modified"],
  [amount("moved", "↕4"), "Instructions moved"],
  [amount("moved", "← →"), "In a diff: moved from, and to"],
];

const command = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";
const keys = (...names: string[]) => names.map((name) => <kbd key={name}>{name}</kbd>);

const shortcuts: Entry[] = [
  [keys("Ctrl", "Space"), "Complete a pass’s name"],
  [keys("↑", "↓"), "Select a step in the tree"],
  [keys("←", "→"), "Close or open a group"],
  [keys("Shift", "↑", "↓"), "Go from change to change"],
  [keys("Delete"), "Switch the step off or on"],
  [keys(command, "Enter"), "The history of an instruction, or of a line of source"],
  [keys(command, "I"), "A hint on the word at the caret"],
  [keys(command, "F"), "Search the IR or the output"],
];

export function HelpDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Help" class="help" onClose={onClose}>
      <p>
        Type C or C++, or paste LLVM IR or a whole bug report, and type a pipeline as for <code>opt -passes=</code>.
        Select a pass to see what it did, and click an instruction to see what became of it.
      </p>
      <p>
        optplay is an {whatThisIs}, and its results often differ from LLVM’s. Run <code>opt</code> itself before you
        report a bug to LLVM: Share has the command.
      </p>
      <h3>Getting IR that is ready to optimize</h3>
      {commands.map(([language, text]) => (
        <div key={language} class="row command">
          <span>{language}</span>
          <code>{text}</code>
          <CopyButton label="Copy" text={() => text} />
        </div>
      ))}
      <div class="legends">
        <Legend title="Signs" entries={signs} />
        <Legend title="Keys" entries={shortcuts} />
      </div>
      <p class="colophon">
        optplay runs in your browser, and sends nothing anywhere unless you open Compiler Explorer. It follows the
        behaviour, names and thresholds of the LLVM Project, which is under the Apache License v2.0 with LLVM
        Exceptions.{" "}
        <a href="licenses.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </p>
    </Dialog>
  );
}

function Legend({ title, entries }: { title: string; entries: Entry[] }) {
  return (
    <div>
      <h3>{title}</h3>
      <dl>
        {entries.map(([term, meaning]) => [<dt key={`${meaning}:`}>{term}</dt>, <dd key={meaning}>{meaning}</dd>])}
      </dl>
    </div>
  );
}
