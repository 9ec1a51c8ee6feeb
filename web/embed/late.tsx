// The parts of an embed whose code is fetched only when one shows them.

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

/** Stands for the component that a module exports by default. */
export function late<P extends object>(load: () => Promise<{ default: ComponentType<P> }>): ComponentType<P> {
  const loaded = signal<ComponentType<P> | undefined>(undefined);
  let isAskedFor = false;
  const start = async () => {
    isAskedFor = true;
    loaded.value = (await load().catch(() => undefined))?.default ?? Failure;
  };
  return (props) => {
    if (!isAskedFor) start();
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : <p class="cover">Loading…</p>;
  };
}

function Failure() {
  return (
    <p class="cover" role="alert">
      The script for this view did not load. Reload the page to try again.
    </p>
  );
}
