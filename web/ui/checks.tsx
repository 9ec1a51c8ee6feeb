// The verdicts of -check-each: a mark in each row of the tree, and the words for the selected step.

import type { Step } from "../engine/protocol";
import type { Experiment } from "../experiment";

const marks = { proved: "✓", same: "=", differs: "≠", unchecked: "?" };

/** A screen reader has the verdict in the step's own label. */
export function CheckMark({ step: { check } }: { step: Step }) {
  return check ? <span class={`check-mark ${check.status}`}>{marks[check.status]}</span> : null;
}

export function headline(text: string): string {
  return text.split("\n")[0] ?? "";
}

/** A difference: its first line, and then the input and both outcomes. */
export function Counterexample({ text }: { text: string }) {
  const [first, ...rest] = text.split("\n");
  return (
    <div class="counterexample">
      <p>{first}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0}>{rest.map((line) => line.slice(2)).join("\n")}</pre>
    </div>
  );
}

/** The verdict on a pass, or a count of those on the passes inside a manager. */
export function CheckDetails({ experiment }: { experiment: Experiment }) {
  const [steps, index] = [experiment.result.value?.steps ?? [], experiment.selected.value];
  const check = steps[index]?.check;
  const text = check ? `Check: ${check.text}${check.status === "differs" ? "" : "."}` : tally(steps, index);
  if (!text) return null;
  return (
    <section class="aside check" aria-label="Check">
      {check?.status === "differs" ? <Counterexample text={text} /> : <p>{text}</p>}
    </section>
  );
}

function tally(steps: Step[], index: number): string {
  const counts = { proved: 0, same: 0, differs: 0, unchecked: 0 };
  const depth = steps[index]?.depth ?? 0;
  for (let i = index + 1; (steps[i]?.depth ?? 0) > depth; i++) {
    const status = steps[i]?.check?.status;
    if (status) counts[status]++;
  }
  const passes = (count: number) => `${count.toLocaleString("en")} ${count === 1 ? "pass" : "passes"}`;
  const parts = [
    counts.differs && `a difference after ${passes(counts.differs)}`,
    counts.proved && `${passes(counts.proved)} proved`,
    counts.same && `no difference on the inputs tried after ${passes(counts.same)}`,
    counts.unchecked && `nothing could be run for ${passes(counts.unchecked)}`,
  ].filter(Boolean);
  return parts.length > 0 ? `Check: ${parts.join("; ")}.` : "";
}
