// Shrinking an experiment. Go's side is engine.Reduction.

export interface ReduceMethods {
  /** Keeps the output matching `pattern` or, if that is empty, the run's failure. It reports progress. */
  reduce: { params: { run: number; pattern: string }; reply: Reduction };
}

/** The smallest experiment so far. */
export interface Reduction {
  ir: string;
  passes: string;
  instructions: number;
  /** How many passes, with presets expanded. */
  steps: number;
  /** What is being shrunk, such as "blocks". */
  stage: string;
  tries: number;
  /** Why there is nothing to reduce. All else is then empty. */
  refusal?: string;
}
