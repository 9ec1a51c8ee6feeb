// What a lesson's headings mean: its title, its summary, and the answers that are hidden.

import type { Node } from "./library";

/** A block of the lesson, or an answer. */
export type Part = Node | Answer;

export interface Answer {
  /** That of its heading. */
  level: number;
  answer: Node[];
}

export function plainText({ token, children }: Node): string {
  return token.type === "softbreak" ? " " : token.content + children.map(plainText).join("");
}

/** Gives 0 for what is no heading. */
export function levelOf({ token }: Node): number {
  return token.type === "heading_open" ? Number(token.tag.slice(1)) : 0;
}

function isParagraph({ token }: Node): boolean {
  return token.type === "paragraph_open";
}

export function outline(nodes: Node[]): { title: string | undefined; summary: string; parts: Part[] } {
  const heading = nodes.find((node) => levelOf(node) === 1);
  const parts: Part[] = [];
  let open: Answer | undefined;
  for (const node of nodes.filter((each) => each !== heading)) {
    const level = levelOf(node);
    if (open && level > 0 && level <= open.level) open = undefined;
    if (open) open.answer.push(node);
    else if (level > 0 && /^answer:?$/i.test(plainText(node).trim())) {
      open = { level, answer: [] };
      parts.push(open);
    } else parts.push(node);
  }
  const first = nodes.find(isParagraph);
  return { title: heading && plainText(heading), summary: first ? plainText(first) : "", parts };
}

/** The line that a block starts on, from 1. */
export function lineOf({ token }: Node): number {
  return (token.map?.[0] ?? -1) + 1;
}
