// The engine's reading of a lesson. Go's side is playground/lesson.

import type { Linked } from "./protocol";

export interface LessonStep {
  /** That of its opening fence, from 1. */
  line: number;
  title: string;
  experiment: Linked;
}

/** Either the steps or the first mistake. */
export interface LessonReading {
  steps?: LessonStep[];
  fault?: { line: number; message: string };
}
