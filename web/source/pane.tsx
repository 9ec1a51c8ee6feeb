// The Source pane, and the choice of language that shows it.

import type { Signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Address } from "../address";
import { levels, targets } from "../compiler/options";
import type { Experiment } from "../experiment";
import { spotlitSource } from "../lessons/spotlight";
import { runMarks } from "../run/marks";
import { Editor } from "../ui/parts";
import { Waiting } from "../ui/waiting";
import { chooseLanguage, chooseLevel } from "./choices";
import type { Compiling } from "./compiling";
import { sourceEditor } from "./editor";
import { SourceNotices } from "./notices";
import { type Language, languageNames } from "./state";

export interface InputProps {
  experiment: Experiment;
  address: Address;
  compiling: Compiling;
}

const targetOptions = targets.map(({ triple, label }) => ({ value: triple, label }));
const levelOptions = [{ value: "", label: "Readable" }, ...levels.map((value) => ({ value, label: `-${value}` }))];

export function SourcePane(props: InputProps) {
  const { experiment, compiling } = props;
  const { target, level, flags } = experiment.source;
  const view = useMemo(
    () => sourceEditor(experiment, { more: [runMarks(experiment), spotlitSource(experiment)] }),
    [experiment],
  );
  return (
    <>
      <div class="pane source">
        <div class="pane-head">
          <h2>Source</h2>
          <LanguagePicker {...props} />
          <Picker label="Target" options={targetOptions} chosen={target} />
          <Picker
            label="Level"
            options={levelOptions}
            chosen={level}
            choose={(value) => chooseLevel(experiment, value)}
          />
          <FlagsBox flags={flags} />
        </div>
        <Waiting wait={compiling.isBusy.value ? { message: "Compiling…" } : undefined} />
        <Editor view={view} />
      </div>
      <SourceNotices {...props} view={view} />
    </>
  );
}

/** The picker is in the topmost pane, so a choice may move it. The focus goes with it. */
let isPickerMoving = false;

export function LanguagePicker({ experiment, address }: Pick<InputProps, "experiment" | "address">) {
  const { isShown, language } = experiment.source;
  const select = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (isPickerMoving) select.current?.focus();
    isPickerMoving = false;
  }, []);
  const choose = (value: string) => {
    isPickerMoving = isShown.value !== (value !== "ir");
    chooseLanguage(experiment, address, value === "ir" ? undefined : (value as Language));
  };
  return (
    <select
      ref={select}
      class="quiet language"
      aria-label="Language"
      value={isShown.value ? language.value : "ir"}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="ir">LLVM IR</option>
      {Object.entries(languageNames).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface PickerProps {
  label: string;
  options: readonly { value: string; label: string }[];
  chosen: Signal<string>;
  choose?(value: string): void;
}

function Picker({ label, options, chosen, choose }: PickerProps) {
  const change = (value: string) => {
    if (choose) choose(value);
    else chosen.value = value;
  };
  // A link may name what is not offered, and that must not pass for the first choice.
  const isOffered = options.some(({ value }) => value === chosen.value);
  const all = isOffered ? options : [...options, { value: chosen.value, label: chosen.value }];
  return (
    <select
      class="quiet"
      aria-label={label}
      title={label}
      value={chosen.value}
      onChange={(event) => change(event.currentTarget.value)}
    >
      {all.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

function FlagsBox({ flags }: { flags: Signal<string> }) {
  const type = (text: string) => {
    flags.value = text;
  };
  return (
    <input
      aria-label="Flags"
      title="More flags for clang, such as -ffast-math, -march=x86-64-v3 or -g"
      placeholder="Flags"
      autocapitalize="off"
      autocomplete="off"
      spellcheck={false}
      value={flags.value}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}
