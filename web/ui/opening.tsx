// Opening a file, by a button or by dropping it anywhere on the page.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Address } from "../address";
import type { Experiment } from "../experiment";
import { readText } from "../files";
import { languageOfFile, uncompiled } from "../source/choices";

interface Props {
  experiment: Experiment;
  address: Address;
  /** Takes the reason why a file did not open, or nothing if it did. */
  onOutcome(failure?: string): void;
}

export function OpenButton({ experiment, address, onOutcome }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  const open = async (file: File | undefined) => {
    if (!file) return;
    try {
      const [text, language] = [await readText(file), languageOfFile(file.name)];
      const texts = language ? { ir: "", source: uncompiled(experiment, text, language) } : { ir: text };
      address.visit({ ...texts, passes: experiment.passes.value }, { isWork: true });
      if (!language) experiment.takeAsPasted();
      onOutcome();
    } catch (error) {
      onOutcome(`${file.name} was not opened: ${(error as Error).message}.`);
    }
  };
  const choose = (input: HTMLInputElement) => {
    open(input.files?.[0]);
    input.value = ""; // so that the same file can be chosen again
  };
  const dragging = useDrop(open);
  return (
    <>
      <button type="button" class="quiet" onClick={() => chooser.current?.click()}>
        Open…
      </button>
      <input type="file" hidden ref={chooser} onChange={(event) => choose(event.currentTarget)} />
      {dragging && <p class="drop">Drop the file to open it</p>}
    </>
  );
}

/** Takes dropped files before an editor can. It gives whether one is being dragged over the page. */
function useDrop(open: (file: File | undefined) => void): boolean {
  const dragging = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      dragging.value = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
      if (event.type === "drop") open(event.dataTransfer.files[0]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return dragging.value;
}
