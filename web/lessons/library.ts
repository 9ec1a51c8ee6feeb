// The lessons that come with the page, and the Markdown parser. It is a file of its own, loaded on first use.

import MarkdownIt, { type Token } from "markdown-it";

/** The files of lessons/, in order. The build fills it in. */
declare const LESSONS: { name: string; text: string }[];

/** Markdown as a tree. It becomes elements and text, and is never HTML. */
export interface Node {
  token: Token;
  children: Node[];
}

const markdown = new MarkdownIt({ html: false });

export function parse(text: string): Node[] {
  return nest(markdown.parse(text, {}));
}

/** The parser bounds the nesting of blocks, but not that of emphasis. */
const deepest = 40;

function nest(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open = [top];
  for (const token of tokens.flatMap((each) => (each.type === "inline" ? (each.children ?? []) : [each]))) {
    const node = { token, children: [] };
    if (token.nesting < 0) open.pop();
    else open[Math.min(open.length, deepest) - 1]?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return top;
}

export const builtIn = LESSONS;
