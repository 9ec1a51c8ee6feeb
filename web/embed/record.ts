// The result that an embed carries in its markup. Until the reader edits or explores, it stands for the engine's, and
// the engine is not fetched. playground/engine/share_record.go writes it.

import { effect, signal } from "@preact/signals";
import { str as crc32 } from "crc-32";
import type { Session } from "../engine/engine";
import type { Linked, Method, Methods, View } from "../engine/protocol";
import type { Experiment } from "../experiment";

/** Gives the view that a record holds, if its seal shows that it was made for this very example. */
export function unseal(text: string, example: Linked, attribute: (name: string) => string | null): View | undefined {
  const [step, view] = [attribute("step") ?? "", attribute("view") ?? ""];
  if (!text || attribute("recorded") !== sealOf([example.passes, step, view, example.ir])) return undefined;
  if (view !== "diff") return { text };
  const lines = text.split("\n");
  return { text: lines.map((line) => line.slice(1)).join("\n"), marks: lines.map((line) => line[0] ?? " ").join("") };
}

function sealOf(texts: string[]): string {
  const lines = texts.flatMap((text) => [...(text.match(/[^ \t\r\n](?:[^\n]*[^ \t\r\n])?/g) ?? []), ""]);
  return (crc32(`${lines.join("\n")}\n`) >>> 0).toString(16).padStart(8, "0");
}

/** What an experiment asks by itself. Any other request is the reader's doing. */
const unprompted: Method[] = ["run", "cancel"];

export class Recorded {
  /** The record, until the engine has had its say. */
  readonly view = signal<View | undefined>(undefined);
  /** Whether requests are held back, so that the record is the result. */
  readonly isAsleep = signal(true);
  readonly session: Session;

  #release = () => {};
  /** The experiment as the record was made for it. */
  #asWritten: Linked | undefined;

  constructor(live: Session) {
    const awake = new Promise<void>((resolve) => {
      this.#release = resolve;
    });
    this.session = async (method, params, ...listeners) => {
      if (this.isAsleep.peek() && method === "encodeLink") {
        const { experiment } = params as Methods["encodeLink"]["params"];
        return { fragment: await fragmentOf(experiment) } as never;
      }
      if (!unprompted.includes(method)) this.wake();
      await awake;
      return live(method, params, ...listeners);
    };
  }

  /** Takes the record of the experiment as it stands. Once the engine has been asked, records count no more. */
  open(experiment: Experiment, record: View | undefined) {
    this.#asWritten = experiment.linked.peek();
    this.view.value = this.isAsleep.peek() ? record : undefined;
    if (!record) this.wake();
  }

  /** Wakes at the first change to the experiment, and gives way to the first answer. */
  follow(experiment: Experiment) {
    effect(() => {
      if (experiment.linked.value !== this.#asWritten) this.wake();
    });
    effect(() => {
      const { view, irFault, pipelineFault, text } = experiment;
      if (view.value ?? irFault.value ?? pipelineFault.value ?? text.failure.value) this.view.value = undefined;
    });
  }

  wake() {
    this.isAsleep.value = false;
    this.#release();
  }
}

/** "Open in optplay" must work without the engine, which writes all other links. */
async function fragmentOf(experiment: Linked): Promise<string> {
  const packed = new Blob([JSON.stringify(experiment)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}
