// Deals a lesson out into slides: one for each step, and one for each question whose answer has no step.
// Every block of prose lands on a slide.

import type { LessonStep } from "../engine/protocol";
import type { Node } from "./library";
import { type Answer, levelOf, lineOf, type Part, plainText } from "./outline";

export interface Slide {
  title: string;
  /** The index of the step that it shows. */
  step?: number;
  /** That of the step before, which stays in the panes while the question is asked. */
  beside?: number;
  question?: { title: string; prose: Node[] };
  /** The prose that comes with the result. */
  answer: Node[];
  /** The prose since the slide before, and for the last slide that after it. */
  notes: Node[];
  afterword: Node[];
}

export function slidesOf({ parts, steps }: { parts: Part[]; steps: LessonStep[] }): Slide[] {
  const slides: Slide[] = [];
  const stepAt = (node: Node) => steps.findIndex(({ line }) => line === lineOf(node));
  const isStep = (node: Node) => stepAt(node) >= 0;
  /** Makes a slide of each step among some blocks, and gives the blocks after the last. */
  const deal = (nodes: Node[], place: "notes" | "answer"): Node[] => {
    let prose: Node[] = [];
    for (const node of nodes) {
      const index = stepAt(node);
      const step = steps[index];
      if (step) {
        slides.push({ ...blank(step.title), step: index, [place]: prose.filter((each) => !isInputOf(step, each)) });
        prose = [];
      } else prose.push(node);
    }
    return prose;
  };

  const ask = (lead: Node[], { level, answer }: Answer) => {
    const asked = lead.slice(startOfQuestion(lead, level, lead.findLastIndex(isStep)));
    const notes = deal(lead, "notes").filter((node) => !asked.includes(node));
    const itsSteps = asked.flatMap((node) => steps[stepAt(node)] ?? []);
    const heading = asked[0] && levelOf(asked[0]) > 0 ? asked.shift() : undefined;
    const prose = asked.filter((node) => !isStep(node) && !itsSteps.some((step) => isInputOf(step, node)));
    const question = { title: heading ? plainText(heading) : "Try it", prose };

    const [first, beside] = [slides.length, slides.findLast(({ step }) => step !== undefined)?.step];
    const rest = deal(answer, "answer");
    if (slides.length === first) slides.push(blank(question.title));
    slides.at(-1)?.answer.push(...rest);
    Object.assign(slides[first] as Slide, { question, beside, notes });
  };

  let lead: Node[] = [];
  for (const part of parts) {
    if ("answer" in part) {
      ask(lead, part);
      lead = [];
    } else lead.push(part);
  }
  const afterword = deal(lead, "notes");
  slides.at(-1)?.afterword.push(...afterword);
  return slides;
}

function blank(title: string): Slide {
  return { title, answer: [], notes: [], afterword: [] };
}

/** A question starts at the heading that its answer is under, unless a step is between. Then the nearest one will do. */
function startOfQuestion(lead: Node[], answerLevel: number, lastStep: number): number {
  const above = lead.findLastIndex((node) => levelOf(node) > 0 && levelOf(node) < answerLevel);
  if (above > lastStep) return above;
  const nearest = lead.findLastIndex((node) => levelOf(node) > 0);
  return nearest >= 0 ? nearest : lastStep + 1;
}

/** The live panes show such a block. */
function isInputOf({ experiment: { ir, rules, source } }: LessonStep, { token }: Node): boolean {
  return token.type === "fence" && [ir, rules, source?.text].some((text) => text?.trim() === token.content.trim());
}
