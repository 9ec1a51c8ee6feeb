// The Recent dialog: the experiments that this browser keeps, to reopen or delete.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Address } from "../address";
import { functionsIn } from "../draft";
import type { Linked } from "../engine/protocol";
import { allKept, type Kept, keep, mostKept } from "../recent";
import { functionsInSource } from "../source/state";
import { Dialog } from "./dialog";

export function RecentDialog({ address, onClose }: { address: Address; onClose(): void }) {
  const list = useSignal<Kept[] | undefined>(undefined);
  const deleted = useSignal<Kept | undefined>(undefined);
  const body = useRef<HTMLDivElement>(null);
  const refresh = async () => {
    list.value = await allKept();
  };
  useEffect(() => void address.draft.saved().then(refresh), []);

  const reopen = (kept: Kept) => {
    if (kept.key !== address.draft.version?.key || kept.time !== address.draft.version.time) address.reopen(kept);
    body.current?.closest("dialog")?.close();
  };
  // The list that is read afterwards shows whether these worked. The button that was pressed goes.
  const change = async (work: Promise<void>, undoable?: Kept) => {
    await work.catch(() => {});
    await refresh();
    deleted.value = undoable;
    body.current?.focus();
  };
  const undoable = deleted.value;
  return (
    <Dialog title="Recent" class="recent" onClose={onClose}>
      <div class="kept" ref={body} tabIndex={-1}>
        {list.value?.length === 0 && (
          <p class="absent">Nothing yet. Whatever you edit or open from a file is kept here.</p>
        )}
        <ul>
          {list.value?.map((kept) => (
            <Item
              key={kept.key}
              kept={kept}
              isOpen={kept.key === address.draft.version?.key}
              onReopen={() => reopen(kept)}
              onDelete={() => change(address.draft.forget(kept.key), kept)}
            />
          ))}
        </ul>
      </div>
      <div class="row">
        <p>This browser keeps the {mostKept} experiments that were edited last. None is sent anywhere.</p>
        {undoable && (
          <button type="button" onClick={() => change(keep(undoable))}>
            Undo
          </button>
        )}
      </div>
    </Dialog>
  );
}

interface ItemProps {
  kept: Kept;
  isOpen: boolean;
  onReopen(): void;
  onDelete(): void;
}

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Item({ kept: { linked, time }, isOpen, onReopen, onDelete }: ItemProps) {
  const title = useMemo(() => titleOf(linked), [linked]);
  const second = linked.withPasted ? "opt’s output" : linked.with;
  const pipelines = linked.compare ? [linked.passes, second] : [linked.passes];
  return (
    <li>
      <button type="button" class="quiet reopen" aria-current={isOpen} onClick={onReopen}>
        <b>{title}</b>{" "}
        <code>{pipelines.map((passes) => passes?.trim().slice(0, longestText) || "no passes").join(" against ")}</code>{" "}
        <time dateTime={new Date(time).toISOString()}>{timeFormat.format(time)}</time>
      </button>
      <button type="button" class="quiet" title={`Delete ${title}`} onClick={onDelete}>
        Delete
      </button>
    </li>
  );
}

const mostNames = 4;
const longestText = 200;

/** The first few functions, or else the start of the text. */
function titleOf({ ir, source }: Linked): string {
  const uncompiled = source?.stale && !source.detached ? source.text : "";
  const names = uncompiled ? functionsInSource(uncompiled) : functionsIn(ir);
  if (names.length === 0) return (uncompiled || ir).trimStart().slice(0, longestText).split("\n")[0] || "No IR";
  const more = names.length - mostNames;
  const first = names.slice(0, mostNames).join(", ").slice(0, longestText);
  return more > 0 ? `${first} and ${more.toLocaleString("en")} more` : first;
}
