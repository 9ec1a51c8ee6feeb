// The pane in which the user writes peephole rules, with the checker's verdicts below them.

import { useMemo } from "preact/hooks";
import { rulesEditor } from "../editor/rules";
import type { Experiment } from "../experiment";
import type { OwnRules } from "../rules";
import { FaultNotice } from "./inputs";
import { Editor, Notice } from "./parts";

const example = `# %x is any value, and C any constant.
rule mul-to-shift: A shift is cheaper.
  mul %x, C => shl %x, log2(C) if pow2(C)

# This one is wrong. See why, then try udiv.
rule div-to-shift: So is this one.
  sdiv %x, C => lshr %x, log2(C) if pow2(C)
`;

/** The faults that are spelled out. All are underlined. */
const faultsShown = 3;

export function RulesButton({ rules: { isOpen } }: { rules: OwnRules }) {
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  return (
    <button
      type="button"
      class="quiet"
      title="Write peephole rules of your own"
      aria-expanded={isOpen.value}
      onClick={toggle}
    >
      Rules
    </button>
  );
}

/** It is hidden rather than removed, so that the editor keeps its history. */
export function RulesPane({ rules, experiment }: { rules: OwnRules; experiment: Experiment }) {
  const view = useMemo(() => rulesEditor(rules, experiment), [rules]);
  const start = () => {
    rules.text.value = example;
    view.focus();
  };
  const withRules = experiment.stale.value ? undefined : experiment.result.value?.withRules;
  const addPass = () => {
    if (experiment.wait.value) return; // The result is of an older text.
    experiment.passes.value = withRules ?? experiment.passes.value;
    view.focus();
  };
  return (
    <section class="pane rules" aria-label="Your rules" hidden={!rules.isOpen.value}>
      <div class="pane-head">
        <h2>Your rules</h2>
        <p class="verdict" aria-live="polite">
          {summary(rules)}
        </p>
        {!rules.text.value && (
          <button type="button" onClick={start}>
            Start from an example
          </button>
        )}
      </div>
      <Editor view={view} />
      <div class="verdicts" data-stale={rules.checking.value}>
        {rules.faults.value.slice(0, faultsShown).map((fault) => (
          <FaultNotice key={fault.line} fault={fault} place={`Line ${fault.line}`} view={view} text={rules.text} />
        ))}
        {withRules && (
          <Notice kind="info">
            <p>
              Right rules run as the pass <code>rules</code>.
            </p>
            <button type="button" onClick={addPass}>
              Add it to the pipeline
            </button>
          </Notice>
        )}
        {rules.right.value.length > 0 && (
          <ul class="right-rules" aria-label="Right rules">
            {rules.right.value.map(({ name, checked }, index) => (
              <li key={index}>
                <code>{name}</code>: {checked}
              </li>
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}

function summary({ checking, right, faults }: OwnRules): string {
  if (checking.value) return "Checking…";
  const counts = [
    right.value.length > 0 && `${right.value.length} right at the widths tried`,
    faults.value.length > 0 && `${faults.value.length} refused`,
  ];
  return counts.filter(Boolean).join(", ");
}
