// The list of repairs under the IR, with the way to undo them.

import type { ComponentChildren } from "preact";
import type { Experiment } from "../experiment";
import { Notice } from "./parts";

export function RepairNotice({ experiment }: { experiment: Experiment }) {
  const rewrite = experiment.rewrite.value;
  const unwritten = experiment.repairs.value.ir;
  const button = (label: string, action: () => void) => (
    <button type="button" onClick={action}>
      {label}
    </button>
  );
  const undo = button("Undo", () => experiment.undoRepairs());

  if (!experiment.repairing.value) {
    return (
      <Notice kind="info">
        <p>Repair is off, so both texts are read as opt reads them.</p>
        {button("Repair", () => experiment.takeAsPasted())}
      </Notice>
    );
  }
  if (rewrite) {
    const { before, after, repairs } = rewrite;
    const adopted = before.passes === after.passes ? [] : ["Took the pipeline from the opt command in the text."];
    return (
      <RepairList
        heading={repairs.ir ? "Repaired" : "Found a pipeline"}
        repairs={[...(repairs.ir ?? []), ...adopted, ...(repairs.passes ?? [])]}
      >
        {undo}
        {button("Dismiss", () => experiment.acceptRepairs())}
      </RepairList>
    );
  }
  if (!unwritten) return null;
  return (
    <RepairList heading="Read with repairs" repairs={unwritten}>
      {undo}
      {button("Apply to the text", () => experiment.takeAsPasted())}
    </RepairList>
  );
}

function RepairList(props: { heading: string; repairs: string[]; children: ComponentChildren }) {
  return (
    <Notice kind="info">
      <h3>{props.heading}</h3>
      {props.children}
      <ul>
        {props.repairs.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </Notice>
  );
}
