// The text of a view, inline or side by side, above the bar that filters and copies it.

import type { EditorView } from "@codemirror/view";
import { computed, type ReadonlySignal, useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Answer, type Source } from "../answer";
import { explained, type SpotOf } from "../editor/explained";
import { hiding, type Listing, level, sides } from "../editor/listing";
import { listingEditor } from "../editor/output";
import type { Filters, Query, View } from "../engine/protocol";
import type { Experiment } from "../experiment";
import { download } from "../files";
import { followingOf, type Marked } from "../following";
import { spotlit } from "../lessons/spotlight";
import type { Display } from "../look";
import { litView } from "../source/lighting";
import { IconButton } from "./icons";
import { CopyButton, Editor } from "./parts";

/** A view that is not a step's has no query, and then no hints or histories. */
type AnyView = View & Partial<Query>;

/** One listing, or a diff's old and new side. */
interface Layout {
  view: AnyView;
  listings: Listing[];
}

/** A view as the reader wants it set. It is current only if the view is. */
type Laid = Answer<{ view: AnyView; display: Display }, Layout>;

export function useLayout(experiment: Experiment, view: ReadonlySignal<AnyView | undefined>, source: Source): Laid {
  const laid: Laid = useMemo(
    () =>
      new Answer({
        sources: [source],
        question: () => view.value && { view: view.value, display: experiment.display.value },
        ask: async ({ view, display }) => {
          const listings = await lay(experiment, view, display);
          return { view, listings: listings.map((each) => ({ ...each, subject: `${view.step} ${view.mode}` })) };
        },
        doing: () => "Filtering the text",
      }),
    [source],
  );
  useLayoutEffect(() => laid.start(), [laid]);
  return laid;
}

interface Props {
  experiment: Experiment;
  layout: Laid;
  label: string;
}

export function ViewText({ experiment, layout: laid, label }: Props) {
  const layout = useComputed(() => laid.shown.value?.reply);
  const parts = { experiment, layout, label };
  return (
    <>
      {layout.value?.listings.length === 2 ? <Sides {...parts} /> : <Single {...parts} />}
      <DisplayBar experiment={experiment} view={layout.value?.view} isCurrent={!laid.wait.value} />
    </>
  );
}

async function lay(experiment: Experiment, view: View, display: Display): Promise<Listing[]> {
  const { hideDebug: debug = false, hideAttributes: attributes = false, hideMetadata: metadata = false } = display;
  const hide: Filters = { debug, attributes, metadata };
  const filtered = async <T extends Listing>(listing: T) => {
    if (!Object.values(hide).includes(true)) return listing;
    // A failed engine is already reported beside the result.
    return hiding(listing, (await experiment.ask("clutter", { text: listing.text, hide }).catch(() => null)) ?? []);
  };
  if (!display.sideBySide || !view.marks) return [await filtered(view)];
  const [left, right] = sides(view);
  return level(await filtered(left), await filtered(right));
}

type PartProps = Omit<Props, "layout"> & { layout: ReadonlySignal<Layout | undefined> };

function Single(props: PartProps) {
  return <Editor view={useMemo(() => editorOf(props, 0, 1), [props.experiment])} />;
}

function Sides({ label, ...props }: PartProps) {
  const [left, right] = useMemo(
    () =>
      [
        editorOf({ ...props, label: `${label}, before` }, 0, 2),
        editorOf({ ...props, label: `${label}, after` }, 1, 2),
      ] as const,
    [props.experiment],
  );
  useLayoutEffect(() => scrollTogether(left, right), [left, right]);
  return (
    <div class="sides">
      <Editor view={left} />
      <Editor view={right} />
    </div>
  );
}

function scrollTogether(...editors: EditorView[]) {
  // Where each was put for the other's sake. Its own scroll event must not drag the other back.
  const put = new Map<HTMLElement, number>();
  for (const { scrollDOM: leader } of editors) {
    leader.addEventListener("scroll", () => {
      const wasPut = put.get(leader) === leader.scrollTop;
      put.delete(leader);
      for (const { scrollDOM: other } of editors) {
        if (wasPut || other === leader || other.scrollTop === leader.scrollTop) continue;
        other.scrollTop = leader.scrollTop;
        put.set(other, other.scrollTop);
      }
    });
  }
}

/** Makes the editor for one listing of each layout that has a certain number of them. */
function editorOf({ experiment, layout, label }: PartProps, index: number, count: number): EditorView {
  const listing = computed(() => (layout.value?.listings.length === count ? layout.value.listings[index] : undefined));
  const spotOf: SpotOf = (line, column) => {
    const { run, step = 0, mode, only } = layout.value?.view ?? {};
    if (!mode || run !== experiment.result.value?.run) return undefined;
    const before = count === 2 && index === 0;
    return { step, mode, only, line: listing.value?.sources?.[line] ?? line, column, before };
  };
  const marked = computed<Marked>(() => {
    const { lines, reveal, view } = followingOf(experiment).inView.value;
    if (view !== layout.value?.view) return { lines: [] };
    const sources = listing.value?.sources;
    return { lines: sources ? lines.map((line) => sources.indexOf(line)).filter((line) => line >= 0) : lines, reveal };
  });
  const lit = litView(experiment, () => ({ view: listing.value && layout.value?.view, lines: listing.value?.sources }));
  return listingEditor(label, listing, [explained(experiment, spotOf, marked), lit, spotlit("made")]);
}

const filterNames: [keyof Display, string][] = [
  ["hideDebug", "debug info"],
  ["hideAttributes", "attributes"],
  ["hideMetadata", "metadata"],
];

interface BarProps {
  experiment: Experiment;
  view: View | undefined;
  isCurrent: boolean;
}

function DisplayBar({ experiment: { display }, view, isCurrent }: BarProps) {
  const isDiff = Boolean(view?.marks);
  const canCopy = isCurrent && Boolean(view?.text);
  const text = () => (view ? copyable(view) : "");
  const toggle = (choice: keyof Display) => {
    display.value = { ...display.value, [choice]: !display.value[choice] || undefined };
  };
  return (
    <div class="display">
      <span aria-hidden="true">Hide</span>
      {filterNames.map(([filter, name]) => (
        <label key={filter}>
          <input
            type="checkbox"
            aria-label={`Hide ${name}`}
            checked={Boolean(display.value[filter])}
            onChange={() => toggle(filter)}
          />
          {name}
        </label>
      ))}
      <div class="actions">
        {isDiff && (
          <label>
            <input type="checkbox" checked={Boolean(display.value.sideBySide)} onChange={() => toggle("sideBySide")} />
            Side by side
          </label>
        )}
        <CopyButton label="Copy" text={text} disabled={!canCopy} />
        <IconButton
          icon="download"
          label="Download"
          disabled={!canCopy}
          onClick={() => download(isDiff ? "output.diff" : "output.ll", text())}
        />
      </div>
    </div>
  );
}

/** A diff is copied with its signs, as without them old and new lines look alike. */
function copyable({ text, marks }: View): string {
  if (!marks) return text;
  return text
    .split("\n")
    .map((line, i) => marks.charAt(i) + line)
    .join("\n");
}
