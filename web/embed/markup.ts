// Reads an embed from its author's markup. playground/cli/internal/embeds reads it the same way.

import type { Linked } from "../engine/protocol";

export const sourceAttributes = ["target", "flags", "level", "lines"];

const withPasses = /^[ \t]*;[ \t]*RUN:.*?\s--?passes=(?:'([^'\n]*)'|"([^"\n]*)"|(\S+)).*\n?/m;
/** Other programs have levels too, so this one must be opt's. */
const withLevel = /^[ \t]*;[ \t]*RUN:[^|\n]*\bopt(?:play|-\d+)?(?:[ \t][^|\n]*)?[ \t]--?(?:O[0-3sz]|p|passes)\b.*\n?/m;

/** Finds the line that names a pipeline. */
export function runLineIn(text: string): RegExpExecArray | null {
  return withPasses.exec(text) ?? withLevel.exec(text);
}

/** Gives the texts of an <opt-play>. With a `language`, its first block is the source of the second. */
export function readExperiment(element: HTMLElement): Linked {
  const [first, second] = blocksIn(element);
  const [language, passes] = [languageOf(element), element.getAttribute("passes")];
  const hasSource = language && first && second;
  if (!hasSource) return readIR(textOf(first ?? element), passes);
  const [target, flags, level, lines] = sourceAttributes.map((name) => element.getAttribute(name) ?? undefined);
  // Blank lines at its top stay, as the table counts them.
  const text = unindent(textOf(first));
  return { ...readIR(textOf(second), passes), source: { text, language, target, flags, level, lines } };
}

/** Gives the text of the block after the IR, which is the result if the element is `recorded`. */
export function readRecord(element: HTMLElement): string {
  const block = blocksIn(element)[languageOf(element) ? 2 : 1];
  return block ? dedent(textOf(block)) : "";
}

function blocksIn(element: HTMLElement) {
  return element.querySelectorAll("pre:not(.linenos *)");
}

function languageOf(element: HTMLElement) {
  const language = element.getAttribute("language");
  return language === "c" || language === "c++" ? language : undefined;
}

/** Without `passes`, a RUN line names the pipeline. */
function readIR(text: string, passes: string | null): Linked {
  const run = passes === null ? runLineIn(text) : null;
  if (!run) return { ir: dedent(text), passes: passes ?? "" };
  // The engine reads a whole command too, and then its other flags count.
  const [, command = ""] = /RUN:([^|\n]*)/.exec(run[0]) ?? [];
  const hasFlags = /\s-/.test(command.replace(/\s--?(?:passes=|(?:S|disable-output)\b)/g, " "));
  return {
    ir: dedent(text.replace(run[0], "")),
    passes: hasFlags ? command.trim() : (run[1] ?? run[2] ?? run[3] ?? ""),
  };
}

/** Some highlighters number their lines, and some end them with <br>, which textContent would drop. */
export function textOf(element: Element): string {
  const copy = element.cloneNode(true) as Element;
  for (const number of copy.querySelectorAll(".linenos")) number.remove();
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return copy.textContent ?? "";
}

/** Takes off the blank lines and the indentation that only lay out the HTML. */
function dedent(text: string): string {
  return unindent(text.replace(/^\s*\n/, ""));
}

function unindent(text: string): string {
  const lines = text.trimEnd().split("\n");
  const indents = lines.map((line) => line.search(/[^ \t]/)).filter((indent) => indent >= 0);
  const margin = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n");
}
