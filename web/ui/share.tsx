// The Share dialog: the link, and the experiment in the forms that other places take.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { encode } from "uqr";
import type { Address } from "../address";
import { Answer } from "../answer";
import type { Linked, Shared } from "../engine/protocol";
import type { AnswerOnRun, Experiment } from "../experiment";
import { shellCommand } from "../source/command";
import { Dialog } from "./dialog";
import { ExplorerLink } from "./explorer";
import { CopyButton } from "./parts";

interface Props {
  experiment: Experiment;
  address: Address;
}

type Form = Exclude<keyof Shared, "explorer"> | "qr" | "clang";

const forms: { form: Form; label: string; hint: string }[] = [
  { form: "qr", label: "QR code", hint: "Put it on the projector, and the class has the same experiment." },
  {
    form: "clang",
    label: "clang command",
    hint: "Compiles the source and runs the passes with LLVM, in a POSIX shell.",
  },
  { form: "command", label: "opt command", hint: "Runs the same passes on the same IR with LLVM, in a POSIX shell." },
  { form: "markdown", label: "Markdown", hint: "For an issue: the input, the command, the output and the link." },
  { form: "test", label: "Lit test", hint: "The CHECK lines hold optplay’s output. Run it to see if opt agrees." },
  { form: "embed", label: "Embed", hint: "A live example for a web page." },
  { form: "frame", label: "Iframe", hint: "The same, for a site that allows no scripts." },
  { form: "lesson", label: "Lesson", hint: "One step, for the Markdown file of a lesson of your own." },
];

export function ShareDialog({ experiment, address, onClose }: Props & { onClose(): void }) {
  const { linking, sharing } = useAnswers({ experiment, address });
  const link = (!linking.wait.value && linking.shown.value?.reply) || "";
  const whyNoLink = link ? undefined : explainAbsence(linking, experiment);
  const explorer = !sharing.wait.value && sharing.shown.value?.reply.explorer;
  const chosen = useSignal<Form>("qr");
  const offered = forms.filter(({ form }) => form !== "clang" || experiment.source.isShown.value);
  const choose = (form: Form) => () => {
    chosen.value = form;
  };
  return (
    <Dialog title="Share" class="share" onClose={onClose}>
      <div class="row">
        <input readOnly aria-label="Link" value={link} onFocus={(event) => event.currentTarget.select()} />
        <CopyButton label="Copy link" text={() => link} disabled={!link} />
        {linking.failure.value && (
          <button type="button" onClick={() => linking.ask()}>
            Try again
          </button>
        )}
      </div>
      <p aria-live="polite">
        {whyNoLink ?? "The link holds the whole experiment. It never expires, and nothing is sent to a server."}
      </p>
      {explorer && <ExplorerLink address={explorer} />}
      <div class="segments">
        {offered.map(({ form, label }) => (
          <button key={form} type="button" aria-pressed={chosen.value === form} onClick={choose(form)}>
            {label}
          </button>
        ))}
      </div>
      <div class="form">
        <FormView {...{ experiment, link, sharing }} form={chosen.value} />
      </div>
    </Dialog>
  );
}

type Linking = Answer<{ linked: Linked }, string>;

/** The link needs only the texts. The other forms wait for it, and for the run. */
function useAnswers({ experiment, address }: Props) {
  const answers = useMemo(() => {
    const linking: Linking = new Answer({
      sources: [],
      question: () => (address.opening.value ? undefined : { linked: experiment.linked.value }),
      ask: () => address.link(),
      doing: () => "Writing the link",
    });
    const sharing = experiment.answer("share", {
      sources: [experiment, linking],
      question: () => {
        const link = linking.shown.value?.reply;
        if (link === undefined) return undefined;
        const [url, fragment] = [new URL(".", location.href).href, link && new URL(link).hash];
        const { view = "", source } = experiment.linked.value;
        const isOfSource = experiment.source.isCurrent.value;
        return { url, fragment, step: experiment.selected.value, view, source: isOfSource ? source : undefined };
      },
      isReady: () => !experiment.wait.value,
      doing: () => "Writing it out",
    });
    return { linking, sharing };
  }, [experiment, address]);
  useLayoutEffect(() => answers.linking.start(), [answers]);
  useLayoutEffect(() => answers.sharing.start(), [answers]);
  return answers;
}

function explainAbsence(linking: Linking, { isOpening, engineError }: Experiment): string {
  const failure = isOpening.value ? engineError.value : linking.failure.value;
  if (failure) return `There is no link yet. ${failure}`;
  if (isOpening.value) return "There is no link yet, as the experiment is still being opened.";
  if (linking.wait.value) return "There is no link yet, as the engine that writes it is still loading or busy.";
  return "This experiment is too large for a link.";
}

interface FormProps {
  experiment: Experiment;
  link: string;
  sharing: AnswerOnRun<"share">;
  form: Form;
}

const described = (form: Form) => forms.find((each) => each.form === form);

function FormView({ experiment, link, sharing, form }: FormProps) {
  const hint = described(form)?.hint;
  if (form === "qr") return link ? <QRCode link={link} hint={hint} /> : <p class="absent">This needs a link.</p>;
  const [wait, shared] = [sharing.wait.value, sharing.shown.value?.reply];
  if (wait?.isFault) return <p class="absent">This needs a result, so mend the IR or the pipeline first.</p>;
  if (wait || !shared) return <p class="absent">This needs a result. {wait?.message}</p>;
  if (form === "clang") return <ClangCommand experiment={experiment} />;
  const text = shared[form];
  const whyNoTest = "A lit test needs a run in which no pass failed, and cannot hold rules of your own.";
  if (!text) return <p class="absent">{form === "test" ? whyNoTest : "This needs a link."}</p>;
  return <FormText experiment={experiment} form={form} text={text} />;
}

function ClangCommand({ experiment }: Pick<Props, "experiment">) {
  const { source, result } = experiment;
  try {
    return (
      <FormText experiment={experiment} form="clang" text={shellCommand(source.program.value, result.value?.command)} />
    );
  } catch (error) {
    return <p class="absent">{(error as Error).message}</p>;
  }
}

const formsThatNameOpt: Form[] = ["clang", "command", "test"];

function FormText({ experiment, form, text }: Pick<FormProps, "experiment" | "form"> & { text: string }) {
  const { label, hint } = described(form) ?? {};
  const isOurs = formsThatNameOpt.includes(form) && experiment.result.value?.command.startsWith("optplay ");
  return (
    <>
      <textarea readOnly aria-label={label} wrap="off" value={text} />
      <div class="row">
        <p>{isOurs ? "This pipeline has a pass that LLVM lacks, so it is run by optplay, and not by opt." : hint}</p>
        <CopyButton key={form} label="Copy text" text={() => text} />
      </div>
    </>
  );
}

/** The bytes that the largest QR code holds, with the least error correction. */
const qrCapacity = 2953;

function QRCode({ link, hint }: { link: string; hint: string | undefined }) {
  const fits = link.length <= qrCapacity;
  const code = useMemo(() => (fits ? encode(link, { ecc: "L", border: 4 }) : undefined), [link, fits]);
  if (!code) {
    return (
      <p class="absent">
        The link is too long for a QR code, which holds {qrCapacity.toLocaleString("en")} characters. Fewer functions,
        or IR without debug information, may fit.
      </p>
    );
  }
  const path = code.data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <>
      <svg role="img" aria-label="QR code of the link" viewBox={`0 0 ${code.size} ${code.size}`}>
        <rect width={code.size} height={code.size} fill="#fff" />
        <path d={path} shape-rendering="crispEdges" />
      </svg>
      <p>{hint}</p>
    </>
  );
}
