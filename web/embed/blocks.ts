// Finds the code blocks that generators of documentation write. playground/cli/internal/embeds finds the same.

import { runLineIn, textOf } from "./markup";

/** The ways that Markdown renderers and highlighters mark a block of LLVM IR. */
const marked = [
  "pre:has(> code.language-llvm)",
  "pre:is(.language-llvm, .llvm, [data-language=llvm])",
  ":is(.language-llvm, .highlight-llvm) pre",
].join();

const startOfIR = /^\s*(?:[;%@$!]|define|declare|target|source_filename)/;

/** Pygments, as MkDocs runs it, names no language. But only for IR does it give a RUN line this class. */
function isColouredAsIR(block: Element): boolean {
  const comments = [...block.querySelectorAll(".highlight span.c")];
  return comments.some((comment) => runLineIn(textOf(comment))) && startOfIR.test(textOf(block));
}

/** Puts an <opt-play> around each block of IR that names a pipeline, unless it has one. */
export function upgradeBlocks() {
  for (const element of document.querySelectorAll("p > opt-play:only-child:empty")) takeBlocksBack(element);
  for (const block of document.querySelectorAll("pre:not(opt-play *)")) {
    const isIR = block.matches(marked) || isColouredAsIR(block);
    if (!isIR || !runLineIn(textOf(block))) continue;
    const withLineNumbers = block.closest("table.highlighttable") ?? block;
    const element = document.createElement("opt-play");
    withLineNumbers.replaceWith(element);
    element.append(withLineNumbers);
  }
}

/**
 * Python-Markdown puts each tag of an element in a paragraph of its own. So the element ends with the first, and its
 * blocks lie between that and an empty one.
 */
function takeBlocksBack(element: Element) {
  const blocks = [];
  let next = element.parentElement?.nextElementSibling;
  for (; next?.matches("pre, :has(pre)"); next = next.nextElementSibling) blocks.push(next);
  if (next?.matches("p:empty")) element.append(...blocks);
}
