// The parts of the page that its first result does not need. They are a script of their own, which late.tsx loads.
// Nothing else may import them, or they would be in the first download again.

export { Comparison } from "../comparison";
export { GraphState } from "../graph/state";
export { GraphTab } from "../graph/tab";
export { LessonPane } from "../lessons/pane";
export { Curtain, Presenter, SlideText } from "../lessons/presenter";
export { Presenting } from "../lessons/presenting";
export { ProofState } from "../proof/state";
export { ProofView } from "../proof/view";
export { RunTab } from "../run/tab";
export { StepsState } from "../steps/state";
export { StepsTab } from "../steps/tab";
export { ComparedPanes, SecondPipeline } from "./compare";
export { HelpDialog } from "./help";
export { RecentDialog } from "./recent";
export { ReduceDialog } from "./reduce-dialog";
export { ShareDialog } from "./share";
