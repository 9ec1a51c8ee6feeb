// What a read-only editor shows: a whole view, or one side of a diff.

import type { Span, View } from "../engine/protocol";

export interface Listing extends Pick<View, "text" | "marks" | "changes"> {
  /** The scroll stays while this does, as when the user types, and starts afresh for another. */
  subject?: string;
  /** What the display filters take out of sight. It stays in the text, so it is copied. */
  hidden?: Span[];
  /** How many blank rows to put before some lines, to keep two sides level. */
  gaps?: Map<number, number>;
  /** For one side of a diff, the line of the view that each line is. */
  sources?: number[];
}

/** One side of a diff. At the same index, the two sides' `levels` are lines that should face each other. */
export type Side = Listing & { levels: number[] };

/** Takes a diff apart into its old and its new side. */
export function sides(view: View): [Side, Side] {
  const lines = view.text.split("\n");
  const marks = view.marks ?? "";
  const pairs = new Set(view.pairs);
  const side = (leftOut: string, texts: Map<number, string>): Side => {
    const sources: number[] = [];
    const levels: number[] = [];
    const places = new Map<number, number>();
    for (let line = 0; line < lines.length; line++) {
      const mark = marks.charAt(line);
      if (mark === " " || mark === "." || pairs.has(line)) levels.push(sources.length);
      if (!leftOut.includes(mark)) places.set(line, sources.push(line) - 1);
    }
    return {
      text: sources.map((line) => texts.get(line) ?? lines[line]).join("\n"),
      marks: sources.map((line) => marks.charAt(line)).join(""),
      changes: view.changes?.flatMap((span) => {
        const line = places.get(span.line);
        return line === undefined ? [] : [{ ...span, line }];
      }),
      sources,
      levels,
    };
  };
  return [side("+>", new Map(view.before?.map(({ line, text }) => [line, text]))), side("-<", new Map())];
}

/** Gives each side the gaps that keep it level with the other, counting only the lines that are in sight. */
export function level(left: Side, right: Side): [Listing, Listing] {
  const [leftRows, rightRows] = [rowsBetweenLevels(left), rowsBetweenLevels(right)];
  const padded = (side: Side, own: number[], other: number[]): Listing => {
    const hidden = hiddenLines(side);
    const gaps = new Map<number, number>();
    for (const [i, levelLine] of side.levels.entries()) {
      const missing = (other[i] ?? 0) - (own[i] ?? 0);
      if (missing <= 0) continue;
      let line = levelLine;
      while (hidden.has(line)) line++;
      gaps.set(line, (gaps.get(line) ?? 0) + missing);
    }
    return { ...side, gaps };
  };
  return [padded(left, leftRows, rightRows), padded(right, rightRows, leftRows)];
}

function rowsBetweenLevels(side: Side): number[] {
  const hidden = hiddenLines(side);
  let line = 0;
  return side.levels.map((end) => {
    let rows = 0;
    for (; line < end; line++) if (!hidden.has(line)) rows++;
    return rows;
  });
}

function hiddenLines({ hidden }: Listing): Set<number> {
  return new Set(hidden?.filter(({ from }) => from === 0).map(({ line }) => line));
}

/** Hides some spans, but not one that holds a change: that may be all that the step did. Debug records always go. */
export function hiding<T extends Listing>(listing: T, spans: Span[]): T {
  const changes = new Map<number, Span[]>();
  for (const change of listing.changes ?? []) changes.set(change.line, [...(changes.get(change.line) ?? []), change]);
  const lines = changes.size > 0 ? listing.text.split("\n") : [];
  const holdsChange = ({ line, from, to }: Span) =>
    changes.get(line)?.some((change) => change.from < to && from < change.to) && !/^\s*#dbg_/.test(lines[line] ?? "");
  return { ...listing, hidden: spans.filter((span) => !holdsChange(span)) };
}
