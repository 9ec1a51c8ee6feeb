// Loads extras.ts when a part of it is first needed, and says so if that fails.

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { importScript } from "../scripts";
import { Notice } from "./parts";

export type Extras = typeof import("./extras");

const loaded = signal<Extras | undefined>(undefined);
/** Whether something waits for the extras, and they did not come. */
export const extrasFailed = signal(false);
let loading: Promise<Extras | undefined> | undefined;

/** A failure is no fault until something needs them. */
export function prefetchExtras(): Promise<Extras | undefined> {
  loading ??= importScript<Extras>("extras.js").then(
    (extras) => {
      loaded.value = extras;
      return extras;
    },
    () => {
      loading = undefined;
      return undefined;
    },
  );
  return loading;
}

/** Gives nothing if they did not load. */
export async function loadExtras(): Promise<Extras | undefined> {
  const extras = await prefetchExtras();
  extrasFailed.value = !extras;
  return extras;
}

/** For a component: it gives nothing at first, and the component is drawn again when they have come. */
export function extras(): Extras | undefined {
  if (!loaded.value && !extrasFailed.peek()) loadExtras();
  return loaded.value;
}

/** Stands for one of their components. */
export function late<Props extends object>(pick: (extras: Extras) => ComponentType<Props>): ComponentType<Props> {
  return (props) => {
    const all = extras();
    const Loaded = all && pick(all);
    return Loaded ? <Loaded {...props} /> : null;
  };
}

export function ExtrasNotice() {
  if (!extrasFailed.value || loaded.value) return null;
  return (
    <Notice kind="error">
      <p>A part of the page could not be loaded. Check the connection. Your text is safe.</p>
      <button type="button" onClick={loadExtras}>
        Try again
      </button>
    </Notice>
  );
}
