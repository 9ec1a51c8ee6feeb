// The repairs to each text, with the way to undo them or to take something else from what was pasted.

import type { ComponentChildren } from "preact";
import type { Experiment, Rewrite } from "../experiment";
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
        heading={repairs.ir ? "Repaired" : adopted.length > 0 ? "Found a pipeline" : "Found in the text"}
        offers={<Offers experiment={experiment} rewrite={rewrite} />}
        repairs={[
          ...(repairs.ir ?? []),
          ...adopted,
          ...(after.rules ? ["Took the rules from the text."] : []),
          ...(repairs.passes ?? []),
        ]}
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

/** The other modules and pipelines of a pasted text. One that is replaced is offered in its turn. */
function Offers({ experiment, rewrite }: { experiment: Experiment; rewrite: Rewrite }) {
  const modules = rewrite.modules.filter(({ text }) => text !== experiment.ir.value);
  const pipelines = rewrite.pipelines.filter((passes) => passes !== experiment.passes.value);
  if (modules.length + pipelines.length === 0) return null;
  return (
    <div class="offers">
      {modules.map(({ label, text }) => (
        <button key={label} type="button" onClick={() => experiment.takeInstead({ ir: text })}>
          Use {label}
        </button>
      ))}
      {pipelines.map((passes) => (
        <button key={passes} type="button" class="suggestion" onClick={() => experiment.takeInstead({ passes })}>
          Use <code>{passes}</code>
        </button>
      ))}
    </div>
  );
}

/** What was ignored in a pipeline, with the fix for a misspelt flag. */
export function IgnoredNotice({ experiment, prefix = "" }: { experiment: Experiment; prefix?: string }) {
  const { passes: ignored, passesFix } = experiment.repairs.value;
  if (!ignored) return null;
  const fix = () => {
    if (passesFix && !experiment.busy.value) experiment.passes.value = passesFix; // Or it is for an older text.
  };
  return (
    <Notice kind={passesFix ? "warning" : "info"}>
      <p>{prefix + ignored.join(" ")}</p>
      {passesFix && (
        <button type="button" class="suggestion" onClick={fix}>
          Use <code>{passesFix}</code>
        </button>
      )}
    </Notice>
  );
}

interface ListProps {
  heading: string;
  repairs: string[];
  offers?: ComponentChildren;
  children: ComponentChildren;
}

function RepairList(props: ListProps) {
  return (
    <Notice kind="info">
      <h3>{props.heading}</h3>
      {props.children}
      {props.offers}
      <ul>
        {props.repairs.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </Notice>
  );
}
