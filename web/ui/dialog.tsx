// The frame of every dialog. It is open for as long as it is rendered.

import type { RenderableProps } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icons";

interface Props {
  title: string;
  class: string;
  /** Whether closing it would stop some work, so that a stray click beside it must not. */
  holdsWork?: boolean;
  onClose(): void;
}

export function Dialog({ title, class: name, holdsWork, onClose, children }: RenderableProps<Props>) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const closedBy = holdsWork ? "closerequest" : "any";
  return (
    <dialog class={name} ref={dialog} aria-labelledby={id} closedby={closedBy} onClose={onClose}>
      <div class="row">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
