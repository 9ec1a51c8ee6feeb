// What the page says of source: that it needs the compiler, what is wrong with it, and how the IR stands to it.

import type { EditorView } from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { compiler } from "../compiler/compiler";
import { functionsIn } from "../draft";
import { reveal } from "../editor/input";
import { Notice } from "../ui/parts";
import { takeAsIR, takeAsSource } from "./choices";
import type { InputProps } from "./pane";
import { type Language, languageNames, type SourceFault } from "./state";

/** The faults that are spelled out. All are underlined. */
const faultsShown = 5;

const withoutCompiler = "This copy of optplay was built without the compiler.";

const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

export function SourceNotices({ experiment, address, compiling, view }: InputProps & { view: EditorView }) {
  const { text, faults, isStale } = experiment.source;
  const isIR = isStale.value && functionsIn(text.value).length > 0;
  if (isIR) {
    return (
      <Notice kind="info">
        <p>This looks like LLVM IR.</p>
        <button type="button" onClick={() => takeAsIR(experiment, address)}>
          Use it as IR
        </button>
      </Notice>
    );
  }
  if (compiling.isWanted.value && !compiling.hasCompiler.value) return <CompilerNotice view={view} />;
  return faults.value?.length ? <FaultList faults={faults.value} view={view} /> : null;
}

/** One button goes through all the states, so that it keeps the focus. In the end the editor gets that. */
function CompilerNotice({ view }: { view: EditorView }) {
  const state = compiler.state.value;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const element = button.current;
    return () => {
      if (document.activeElement === element) view.focus();
    };
  }, [state.kind === "absent"]);
  const offer = (kind: "info" | "error", says: ComponentChildren, label: string, action: () => void) => (
    <Notice kind={kind}>
      <p>{says}</p>
      <button ref={button} type="button" onClick={action}>
        {label}
      </button>
    </Notice>
  );
  const fetch = () => compiler.fetch();
  switch (state.kind) {
    case "needed":
      return offer(
        "info",
        "Compiling needs clang, which this browser then keeps.",
        `Download clang (${megabytes(state.bytes)})`,
        fetch,
      );
    case "fetching": {
      // The figure changes too often to be read aloud.
      const progress = (
        <>
          Downloading clang <progress aria-label="Downloading clang" value={state.done} max={state.bytes} />{" "}
          <span aria-hidden="true">
            {Math.round(state.done / 1e6)} of {megabytes(state.bytes)}
          </span>
        </>
      );
      return offer("info", progress, "Cancel", () => compiler.cancel());
    }
    case "failed":
      return offer("error", `${state.message} Your text is safe.`, "Download clang again", fetch);
    case "absent":
      return (
        <Notice kind="warning">
          <p>{withoutCompiler} Share has a clang command that makes the IR.</p>
        </Notice>
      );
    default:
      return null;
  }
}

/** Errors come first, as they are why there is no new IR. */
function FaultList({ faults, view }: { faults: SourceFault[]; view: EditorView }) {
  const errors = faults.filter(({ severity }) => severity === "error");
  const ordered = [...errors, ...faults.filter(({ severity }) => severity !== "error")];
  const more = faults.length - faultsShown;
  return (
    <Notice kind={errors.length > 0 ? "error" : "warning"}>
      <ul class="faults">
        {ordered.slice(0, faultsShown).map((fault, index) => (
          <li key={index}>
            {fault.line > 0 && (
              <button type="button" class="link" onClick={() => reveal(view, fault)}>
                Line {fault.line}
              </button>
            )}
            <p>
              {fault.severity === "warning" && "warning: "}
              {fault.message}
              {fault.note && <small>{fault.note}</small>}
            </p>
          </li>
        ))}
        {more > 0 && <li>and {more} more</li>}
      </ul>
    </Notice>
  );
}

/** Below the IR, whenever that is not what the source gives and will not be in a moment. */
export function AttachmentNotice({ experiment, compiling }: Omit<InputProps, "address">) {
  const { source, ir } = experiment;
  if (!source.isShown.value || source.isCurrent.value) return null;
  if (source.isDetached.value) {
    return (
      <Notice kind="info">
        <p>This IR was edited, so it is detached from the source.</p>
        <button type="button" onClick={() => source.reattach()}>
          {source.compiledIR.value === undefined ? "Undo by compiling again" : "Undo the edit"}
        </button>
      </Notice>
    );
  }
  const wasRefused = source.faults.value?.some(({ severity }) => severity === "error");
  if (compiling.isBusy.value && !wasRefused) return null;
  return (
    <p class="aside" role="status">
      {ir.value
        ? "This IR is of an earlier text. Compiling the source replaces it."
        : "The IR appears here once the source is compiled."}
    </p>
  );
}

/** For source that was pasted as IR. Pressing it agrees to the download, whose size it gives. */
export function CompileButton({
  experiment,
  address,
  language,
}: Omit<InputProps, "compiling"> & { language: Language }) {
  const state = compiler.state.value;
  if (state.kind === "absent") return <p>{withoutCompiler}</p>;
  const compile = () => {
    takeAsSource(experiment, address, language);
    compiler.fetch();
  };
  return (
    <button type="button" class="primary" onClick={compile}>
      Compile this {languageNames[language]} with clang{state.kind === "needed" && ` (${megabytes(state.bytes)})`}
    </button>
  );
}
