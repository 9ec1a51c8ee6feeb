// Two pipelines on one IR: the box of the second, both trees, and the difference between the results.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Comparison, Shown } from "../comparison";
import type { Experiment } from "../experiment";
import { PipelineBar } from "./inputs";
import { OutputPane } from "./output";
import { Notice } from "./parts";
import { PassesPane } from "./passes";
import { NothingPasted, PastedPane } from "./pasted";
import { bringIntoView } from "./phone";
import { IgnoredNotice } from "./repairs";
import { useLayout, ViewText } from "./text";
import { staleness, Waiting } from "./waiting";

export function SecondPipeline({ comparison }: { comparison: Comparison }) {
  const { b } = comparison;
  // A module that is pasted where a pipeline belongs is meant as the second side.
  const takeModule = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/^\s*define .*@/m.test(text)) return;
    event.preventDefault();
    event.stopPropagation();
    comparison.usePasted(text.replace(/\r\n?/g, "\n"));
  };
  if (comparison.isPasted.value) return null;
  return (
    <>
      <PipelineBar experiment={b} label="Pipeline B" onPasteCapture={takeModule}>
        <button type="button" title="Compare A with what LLVM’s opt printed" onClick={() => comparison.usePasted()}>
          Paste opt’s output
        </button>
      </PipelineBar>
      <IgnoredNotice experiment={b} prefix="In B: " />
    </>
  );
}

const choices: [Shown, string][] = [
  ["difference", "Difference"],
  ["a", "Output of A"],
  ["b", "Output of B"],
];

export function ComparedPanes({ comparison }: { comparison: Comparison }) {
  const { a, b, shown } = comparison;
  const choose = (choice: Shown) => () => comparison.show(choice);
  const output = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => bringIntoView(output.current?.querySelector(".counts")), []);
  return (
    <>
      <div class="column passes">
        <PassesPane experiment={a} title="Passes of A" />
        {comparison.isPasted.value ? (
          <PastedPane comparison={comparison} />
        ) : (
          <PassesPane experiment={b} title="Passes of B" />
        )}
      </div>
      <div class="column output" ref={output}>
        <div class="pane-head choices">
          <div class="segments">
            {choices.map(([choice, label]) => (
              <button key={choice} type="button" aria-pressed={shown.value === choice} onClick={choose(choice)}>
                {label}
              </button>
            ))}
          </div>
        </div>
        {shown.value === "difference" ? (
          <Difference comparison={comparison} />
        ) : (
          <OutputPane key={shown.value} experiment={comparison[shown.value]} />
        )}
      </div>
    </>
  );
}

function Difference({ comparison }: { comparison: Comparison }) {
  const { a, b, diff, difference } = comparison;
  const layout = useLayout(b, diff, difference);
  const wait = layout.wait.value;
  const failure = b.engineError.value ?? comparison.failure.value ?? difference.failure.value;
  const isSame = !failure && diff.value?.text === "";
  if (!comparison.hasSecondSide.value) return <NothingPasted />;
  return (
    <section class="pane output difference" aria-label="Difference" data-same={isSame} {...staleness(wait)}>
      <div class="counts">
        <Count sign="−" name="A" experiment={a} />
        <Count sign="+" name="B" experiment={b} />
        <p class="balance">{!failure && balance(a, b)}</p>
      </div>
      <Waiting wait={wait} />
      {failure && (
        <Notice kind="error">
          <p>{failure}</p>
        </Notice>
      )}
      {isSame && <p class="aside">The results are the same, apart from any names.</p>}
      <ViewText experiment={b} layout={layout} label="Comparison" />
    </section>
  );
}

/** It is also the key to the diff's signs. */
function Count({ sign, name, experiment }: { sign: string; name: string; experiment: Experiment }) {
  const count = experiment.result.value?.instructionsAfter;
  return (
    <p>
      <span class={`side ${name.toLowerCase()}`}>
        {sign} {name}
      </span>{" "}
      <b>{count?.toLocaleString("en") ?? "…"}</b> {count === 1 ? "instruction" : "instructions"}
    </p>
  );
}

function balance(a: Experiment, b: Experiment): string {
  const [first, second] = [a.result.value, b.result.value];
  const more = first && second ? second.instructionsAfter - first.instructionsAfter : 0;
  return more === 0 ? "" : `B leaves ${Math.abs(more).toLocaleString("en")} ${more > 0 ? "more" : "fewer"}`;
}
