// Reads an embed from its author's markup. playground/cli/internal/embeds reads it the same way.

/** The ways that Markdown renderers and highlighters mark a block of LLVM IR. */
const fences = [
  "pre:has(> code.language-llvm)",
  "pre:is(.language-llvm, .llvm, [data-language=llvm])",
  ":is(.language-llvm, .highlight-llvm) pre",
].join();

const runLine = /^[ \t]*;[ \t]*RUN:.*?\s--?passes=(?:'([^'\n]*)'|"([^"\n]*)"|(\S+)).*\n?/m;

/** Gives the blocks of IR that name a pipeline and are not yet inside an embed. */
export function runnableFences(): HTMLElement[] {
  const blocks = [...document.querySelectorAll<HTMLElement>(fences)];
  return blocks.filter((block) => !block.closest("opt-play") && runLine.test(textOf(block)));
}

/** Gives the two texts of an <opt-play>. Without a `passes` attribute, a RUN line names the pipeline. */
export function readExperiment(element: HTMLElement): { ir: string; passes: string } {
  const text = textOf(element.querySelector("pre") ?? element);
  const passes = element.getAttribute("passes");
  const run = passes === null ? runLine.exec(text) : null;
  if (!run) return { ir: dedent(text), passes: passes ?? "" };
  // The engine reads a whole command too, and then its other flags count.
  const [, command = ""] = /RUN:([^|\n]*)/.exec(run[0]) ?? [];
  const hasFlags = /\s-/.test(command.replace(/\s--?(?:passes=|(?:S|disable-output)\b)/g, " "));
  return {
    ir: dedent(text.replace(runLine, "")),
    passes: hasFlags ? command.trim() : (run[1] ?? run[2] ?? run[3] ?? ""),
  };
}

/** Some highlighters end their lines with <br>, which textContent would drop. */
function textOf(element: Element): string {
  const copy = element.cloneNode(true) as Element;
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
