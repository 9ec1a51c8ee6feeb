// The page's header. What its buttons open is loaded late.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Address } from "../address";
import { whatThisIs } from "../credit";
import { examples } from "../examples";
import type { Experiment } from "../experiment";
import type { Lessons } from "../lessons/state";
import { late, loadExtras } from "./late";
import { CopyButton } from "./parts";

const HelpDialog = late((extras) => extras.HelpDialog);
const RecentDialog = late((extras) => extras.RecentDialog);
const ShareDialog = late((extras) => extras.ShareDialog);

interface Props {
  experiment: Experiment;
  address: Address;
  lessons: Lessons;
  onPresent(): void;
}

export function Masthead({ experiment, address, lessons, onPresent }: Props) {
  return (
    <header class="masthead">
      <h1>
        opt<span>play</span>
      </h1>
      <p>An {whatThisIs}</p>
      <div class="tools">
        <ExamplePicker address={address} />
        <DialogButton label="Recent" title="What you have edited in this browser">
          {(onClose) => <RecentDialog {...{ address, onClose }} />}
        </DialogButton>
        <LessonsButton lessons={lessons} />
        <CompareButton experiment={experiment} />
        <button type="button" class="quiet present" title="Large type, one step at a time" onClick={onPresent}>
          Present
        </button>
      </div>
      <DialogButton label="Help">{(onClose) => <HelpDialog onClose={onClose} />}</DialogButton>
      <CopyButton label="Copy link" text={() => address.link()} disabled={address.overflowed.value} />
      <DialogButton label="Share" class="primary">
        {(onClose) => <ShareDialog {...{ experiment, address, onClose }} />}
      </DialogButton>
    </header>
  );
}

interface DialogButtonProps {
  label: string;
  class?: string;
  title?: string;
  children(onClose: () => void): ComponentChildren;
}

function DialogButton({ label, class: name = "quiet", title, children }: DialogButtonProps) {
  const isOpen = useSignal(false);
  const show = (value: boolean) => () => {
    isOpen.value = value;
  };
  return (
    <>
      <button type="button" class={name} title={title} onClick={show(true)}>
        {label}
      </button>
      {isOpen.value && children(show(false))}
    </>
  );
}

function ExamplePicker({ address }: { address: Address }) {
  const pick = (select: HTMLSelectElement) => {
    const example = examples[select.selectedIndex - 1];
    select.selectedIndex = 0;
    if (example) address.visit(example);
  };
  return (
    <select class="quiet" aria-label="Examples" onChange={(event) => pick(event.currentTarget)}>
      <option hidden>Examples</option>
      {examples.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </select>
  );
}

function LessonsButton({ lessons }: { lessons: Lessons }) {
  const isOpen = lessons.isOpen.value;
  const toggle = () => (isOpen ? lessons.close() : lessons.showList());
  return (
    <button type="button" class="quiet lessons-toggle" aria-expanded={isOpen} onClick={toggle}>
      Lessons
    </button>
  );
}

function CompareButton({ experiment }: { experiment: Experiment }) {
  const { rival } = experiment;
  const toggle = async () => {
    rival.value = { with: experiment.passes.value, ...rival.value, compare: !rival.value.compare || undefined };
    experiment.frame({ side: undefined });
    await loadExtras();
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".pipeline + .pipeline .cm-content")?.focus());
  };
  return (
    <button
      type="button"
      class="quiet"
      title="Run a second pipeline on the same IR"
      aria-pressed={Boolean(rival.value.compare)}
      onClick={toggle}
    >
      Compare
    </button>
  );
}
