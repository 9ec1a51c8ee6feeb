// The C or C++ that an embed's IR came from. An embed never fetches the compiler, so to edit this leads to the playground.

import type { Experiment } from "../experiment";
import { sourceEditor } from "../source/editor";
import { LineHistoryPanel } from "../source/history";
import { languageNames } from "../source/state";
import explain from "../style/explain.css";
import { HistoryPanel } from "../ui/history";
import { Editor } from "./editor";
import { addStyles } from "./styles";

addStyles(explain);

interface Props {
  experiment: Experiment;
  /** Whether the result is still hidden. What became of a line would give it away. */
  covered: boolean;
  /** The address of this experiment in the playground. */
  link: string | undefined;
  /** Hears a press on the source, whose lines take the engine. */
  onPress(): void;
}

const lockedEditor = (experiment: Experiment) => sourceEditor(experiment, { readOnly: true });

export default function Source({ experiment, covered, link, onPress }: Props) {
  const { language, level, flags, target } = experiment.source.program.value;
  const settings = [target, level && `-${level}`, flags].filter(Boolean).join(" ");
  const caveat = caveatOf(experiment);
  return (
    <div class="side source" data-covered={covered}>
      <div class="bar">
        <span class="title">{languageNames[language]}</span>
        <code>{settings}</code>
        {link && (
          <a href={link} target="_blank" rel="noopener">
            Edit the source <span aria-hidden="true">↗</span>
          </a>
        )}
      </div>
      <Editor create={lockedEditor} experiment={experiment} onPointerDown={onPress} />
      {caveat && (
        <p class="aside" role="status">
          {caveat}
        </p>
      )}
      {!covered && <HistoryPanel experiment={experiment} />}
      {!covered && <LineHistoryPanel experiment={experiment} />}
    </div>
  );
}

function caveatOf({ source }: Experiment): string | undefined {
  if (source.isDetached.value) return "The IR has been edited, so it is no longer that of this source.";
  if (source.isStale.value) return "This source has not been compiled. The playground can do that.";
  return undefined;
}
