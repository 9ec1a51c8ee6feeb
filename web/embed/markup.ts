// Reads an embed from its author's markup. playground/cli/internal/embeds reads it the same way.

import type { Linked } from "../engine/protocol";

const withPasses = /^[ \t]*;[ \t]*RUN:.*?\s--?passes=(?:'([^'\n]*)'|"([^"\n]*)"|(\S+)).*\n?/m;
/** Other programs have levels too, so this one must be opt's. */
const withLevel = /^[ \t]*;[ \t]*RUN:[^|\n]*\bopt(?:play|-\d+)?(?:[ \t][^|\n]*)?[ \t]--?(?:O[0-3sz]|p|passes)\b.*\n?/m;

/** Finds the line that names a pipeline. */
export function runLineIn(text: string): RegExpExecArray | null {
  return withPasses.exec(text) ?? withLevel.exec(text);
}

/** Gives the texts of an <opt-play>. Without a `passes` attribute, a RUN line names the pipeline. */
export function readExperiment(element: HTMLElement): Linked {
  const [block] = element.querySelectorAll("pre:not(.linenos *)");
  const text = textOf(block ?? element);
  const passes = element.getAttribute("passes");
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
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/[^ \t]/)).filter((indent) => indent >= 0);
  const margin = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(margin)).join("\n");
}
