// The second side of a comparison as text that opt printed, in place of a pipeline.

import { useEffect, useMemo } from "preact/hooks";
import type { Comparison } from "../comparison";
import { irEditor, onWholePaste } from "../editor/input";
import { FaultNotice } from "./inputs";
import { Editor, Notice } from "./parts";
import { bringIntoView } from "./phone";

export function PastedPane({ comparison }: { comparison: Comparison }) {
  const { b } = comparison;
  const showDifference = () => {
    comparison.show("difference");
    bringIntoView(document.querySelector(".column.output"));
  };
  const view = useMemo(
    () => irEditor(b, onWholePaste(showDifference), "Output of opt", "Paste what opt -S printed."),
    [b],
  );
  useEffect(() => {
    if (!comparison.hasSecondSide.peek()) view.focus();
  }, []);
  const [fault, repairs] = [b.irFault.value, b.repairs.value.ir];
  return (
    <div class="pane pasted">
      <div class="pane-head">
        <h2>B: output of opt</h2>
        <button type="button" class="quiet" onClick={() => comparison.usePipeline()}>
          Use a pipeline
        </button>
      </div>
      <Editor view={view} />
      {repairs && (
        <Notice kind="info">
          <p>{repairs.join(" ")}</p>
        </Notice>
      )}
      {fault && <FaultNotice fault={fault} place={`Line ${fault.line}`} view={view} text={b.ir} />}
    </div>
  );
}

export function NothingPasted() {
  return (
    <section class="pane output" aria-label="Difference">
      <p class="aside">
        Run LLVM’s <code>opt</code> on the same IR and paste its output as B, to see where optplay differs. Share has
        the command, and a link to Compiler Explorer.
      </p>
    </section>
  );
}
