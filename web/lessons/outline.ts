// What a lesson's headings mean: its title, its summary, and the answers that are hidden.

import type { Node } from "./library";

/** A block of the lesson, or an answer with the question that it follows. */
export type Part = Node | Answer;

export interface Answer {
  question: Node[];
  answer: Node[];
}

export function plainText({ token, children }: Node): string {
  return token.type === "softbreak" ? " " : token.content + children.map(plainText).join("");
}

/** Gives 0 for what is no heading. */
function levelOf({ token }: Node): number {
  return token.type === "heading_open" ? Number(token.tag.slice(1)) : 0;
}

function isParagraph({ token }: Node): boolean {
  return token.type === "paragraph_open";
}

export function outline(nodes: Node[]): { title: string | undefined; summary: string; parts: Part[] } {
  const heading = nodes.find((node) => levelOf(node) === 1);
  const parts: Part[] = [];
  let section: Node[] = [];
  let answerLevel = 0;
  for (const node of nodes.filter((each) => each !== heading)) {
    const level = levelOf(node);
    if (level > 0 && level <= answerLevel) answerLevel = 0;
    if (answerLevel > 0) section.push(node);
    else if (level > 0 && /^answer:?$/i.test(plainText(node).trim())) {
      const part = { question: section.filter(isParagraph), answer: [] };
      parts.push(part);
      [section, answerLevel] = [part.answer, level];
    } else {
      if (level > 0) section = [];
      section.push(node);
      parts.push(node);
    }
  }
  const first = nodes.find(isParagraph);
  return { title: heading && plainText(heading), summary: first ? plainText(first) : "", parts };
}

/** The line that a block starts on, from 1. */
export function lineOf({ token }: Node): number {
  return (token.map?.[0] ?? -1) + 1;
}

/** The answer that holds the step on a line, if one does. */
export function answerAt(parts: Part[], line: number): Answer | undefined {
  const holds = (node: Node): boolean => lineOf(node) === line || node.children.some(holds);
  return parts.find((part): part is Answer => "answer" in part && part.answer.some(holds));
}
