// The page's Steps tab, as an embed's view.

import type { Experiment } from "../experiment";
import { StepsTab } from "../steps/tab";
import steps from "../style/steps.css";
import { Drawn } from "./drawn";
import { addStyles } from "./styles";

addStyles(steps);

export default function Steps({ experiment }: { experiment: Experiment }) {
  return (
    <Drawn>
      <StepsTab experiment={experiment} />
    </Drawn>
  );
}
