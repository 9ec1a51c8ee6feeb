// The Share dialog: the link, and the experiment in the forms that other places take.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { encode } from "uqr";
import type { Address } from "../address";
import type { Shared } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { Dialog } from "./dialog";
import { CopyButton } from "./parts";

interface Props {
  experiment: Experiment;
  address: Address;
}

type Form = keyof Shared | "qr";

const forms: { form: Form; label: string; hint: string }[] = [
  { form: "qr", label: "QR code", hint: "Put it on the projector, and the class has the same experiment." },
  { form: "command", label: "opt command", hint: "Runs the same passes on the same IR with LLVM, in a POSIX shell." },
  { form: "markdown", label: "Markdown", hint: "For an issue: the input, the command, the output and the link." },
  { form: "test", label: "Lit test", hint: "The CHECK lines hold optplay’s output. Run it to see if opt agrees." },
  { form: "embed", label: "Embed", hint: "A live example for a web page." },
  { form: "frame", label: "Iframe", hint: "The same, for a site that allows no scripts." },
];

export function ShareButton(props: Props) {
  const isOpen = useSignal(false);
  const show = (value: boolean) => () => {
    isOpen.value = value;
  };
  return (
    <>
      <button type="button" class="primary" onClick={show(true)}>
        Share
      </button>
      {isOpen.value && <ShareDialog {...props} onClose={show(false)} />}
    </>
  );
}

function ShareDialog({ experiment, address, onClose }: Props & { onClose(): void }) {
  const made = useShared({ experiment, address });
  const chosen = useSignal<Form>("qr");
  const choose = (form: Form) => () => {
    chosen.value = form;
  };
  return (
    <Dialog title="Share" class="share" onClose={onClose}>
      <div class="row">
        <input readOnly aria-label="Link" value={made?.link ?? ""} onFocus={(event) => event.currentTarget.select()} />
        <CopyButton label="Copy link" text={() => made?.link ?? ""} disabled={!made?.link} />
      </div>
      <p>
        {address.overflowed.value
          ? "This experiment is too large for a link."
          : "The link holds the whole experiment. It never expires, and nothing is sent to a server."}
      </p>
      <div class="segments">
        {forms.map(({ form, label }) => (
          <button key={form} type="button" aria-pressed={chosen.value === form} onClick={choose(form)}>
            {label}
          </button>
        ))}
      </div>
      <div class="form">{made && <FormView {...made} form={chosen.value} />}</div>
    </Dialog>
  );
}

interface Made {
  link: string;
  /** Null while the texts have a fault: the last good result is not what the link holds. */
  shared: Shared | null;
}

/** Asks the engine once the current run has ended. */
function useShared({ experiment, address }: Props): Made | undefined {
  const made = useSignal<Made | undefined>(undefined);
  const busy = experiment.busy.value || address.opening.value;
  useEffect(() => {
    if (busy) return;
    address.link().then(async (link) => {
      const site = new URL(".", location.href).href;
      const fragment = link && new URL(link).hash;
      const shared = experiment.stale.value
        ? null
        : await experiment
            .askAboutResult("share", {
              url: site,
              fragment,
              step: experiment.selected.value,
              view: experiment.linked.value.view ?? "",
            })
            .catch(() => null);
      made.value = { link, shared };
    });
  }, [busy]);
  return made.value;
}

function FormView({ link, shared, form }: Made & { form: Form }) {
  const { label, hint } = forms.find((each) => each.form === form) ?? {};
  if (form === "qr") return <QRCode link={link} hint={hint} />;
  if (!shared) return <p class="absent">This needs a result, so mend the IR or the pipeline first.</p>;
  const text = shared[form];
  const whyNoTest = "A lit test needs a run in which no pass failed, and cannot hold rules of your own.";
  if (!text) return <p class="absent">{form === "test" ? whyNoTest : "This needs a link."}</p>;
  return (
    <>
      <textarea readOnly aria-label={label} wrap="off" value={text} />
      <div class="row">
        <p>{hint}</p>
        <CopyButton key={form} label="Copy text" text={() => text} />
      </div>
    </>
  );
}

/** The bytes that the largest QR code holds, with the least error correction. */
const qrCapacity = 2953;

function QRCode({ link, hint }: { link: string; hint: string | undefined }) {
  const fits = link !== "" && link.length <= qrCapacity;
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
