// The pane beside the live ones: the list of lessons, or one to read.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { LessonStep } from "../engine/protocol";
import { IconButton } from "../ui/icons";
import { DismissibleNotice } from "../ui/parts";
import type { Node } from "./library";
import { lineOf } from "./outline";
import { prose } from "./prose";
import type { Lesson, Lessons } from "./state";

export function LessonPane({ lessons }: { lessons: Lessons }) {
  const lesson = lessons.lesson.value;
  const close = () => {
    lessons.close();
    document.querySelector<HTMLElement>(".lessons-toggle")?.focus();
  };
  return (
    <aside class="lesson" aria-label="Lessons">
      <div class="pane-head">
        {lesson ? (
          <button type="button" class="quiet back" onClick={() => lessons.showList()}>
            All lessons
          </button>
        ) : (
          <Title text="Lessons" />
        )}
        <OpenLesson lessons={lessons} />
        <IconButton icon="close" label="Close the lessons" onClick={close} />
      </div>
      <DismissibleNotice kind="error" cause={lessons.failure}>
        {lessons.failure.value}
      </DismissibleNotice>
      {lesson ? <Reading key={lesson} lessons={lessons} lesson={lesson} /> : <List lessons={lessons} />}
    </aside>
  );
}

/** It takes the focus, since what was pressed to get here is gone or far away. */
function Title({ text }: { text: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h2 tabIndex={-1} ref={heading}>
      {text}
    </h2>
  );
}

function OpenLesson({ lessons }: { lessons: Lessons }) {
  const chooser = useRef<HTMLInputElement>(null);
  const choose = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (file) lessons.openFile(file);
    input.value = ""; // so that the same file can be chosen again, once it is edited
  };
  return (
    <>
      <button type="button" class="quiet" onClick={() => chooser.current?.click()}>
        Open your own…
      </button>
      <input type="file" hidden ref={chooser} onChange={(event) => choose(event.currentTarget)} />
    </>
  );
}

function LessonLink({ lessons, name, text }: { lessons: Lessons; name: string; text: string }) {
  const open = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    lessons.open(name);
  };
  return (
    <a href={`?lesson=${name}`} onClick={open}>
      {text}
    </a>
  );
}

function List({ lessons }: { lessons: Lessons }) {
  const list = lessons.list.value;
  if (!list) return lessons.failure.value ? null : <p class="waiting">Loading the lessons…</p>;
  return (
    <ol class="contents">
      {list.map(({ name, title, summary }) => (
        <li key={name}>
          <LessonLink lessons={lessons} name={name} text={title} />
          <p>{summary}</p>
        </li>
      ))}
    </ol>
  );
}

function Reading({ lessons, lesson }: { lessons: Lessons; lesson: Lesson }) {
  const list = lessons.list.value ?? [];
  const next = list.find((_, i) => list[i - 1]?.name === lesson.name);
  const fence = (node: Node) => {
    const index = lesson.steps.findIndex(({ line }) => line === lineOf(node));
    const step = lesson.steps[index];
    if (step) return <StepButton lessons={lessons} step={step} index={index} />;
    const language = node.token.info.trim().toLowerCase();
    if (language !== "llvm") return undefined;
    // It is in the IR pane too, so here it is folded.
    return (
      <details class="input">
        <summary>The input, in IR</summary>
        <pre>{node.token.content}</pre>
      </details>
    );
  };
  return (
    <article>
      <Title text={lesson.title} />
      {lesson.parts.map((part, i) =>
        "answer" in part ? (
          <details key={i} class="answer">
            <summary>Answer</summary>
            {prose(part.answer, fence)}
          </details>
        ) : (
          prose([part], fence)
        ),
      )}
      {next && (
        <p class="next">
          Next: <LessonLink lessons={lessons} name={next.name} text={next.title} />
        </p>
      )}
    </article>
  );
}

function StepButton({ lessons, step, index }: { lessons: Lessons; step: LessonStep; index: number }) {
  const { passes, compare, with: other } = step.experiment;
  const isCurrent = lessons.at.value === index;
  const button = useRef<HTMLButtonElement>(null);
  // An address or Back may lead to a step that is far down, or inside the answer. The first is read from the top.
  useLayoutEffect(() => {
    if (!isCurrent || index === 0) return;
    button.current?.closest("details")?.setAttribute("open", "");
    button.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  const load = () => {
    lessons.load(index);
    // On a phone the output is far below.
    requestAnimationFrame(() => document.querySelector(".panes > .output")?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <button type="button" class="live" aria-current={isCurrent && "step"} onClick={load} ref={button}>
      <span class="number">{index + 1}</span>
      <b>{step.title}</b>
      <code>{passes || "no passes"}</code>
      {compare && <code>against {other || "no passes"}</code>}
    </button>
  );
}
