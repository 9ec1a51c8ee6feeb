// What all the editors share. Their colours are in style/editor.css.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { ChangeSpec, Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { ReadonlySignal } from "@preact/signals";
import { StyleModule } from "style-mod";

// CodeMirror would add a <style> element, which a strict Content-Security-Policy blocks.
// A constructed sheet is allowed.
const sheet = new CSSStyleSheet();
const mounted = new Set<StyleModule>();
StyleModule.mount = (root, modules) => {
  const host = root as DocumentOrShadowRoot;
  if (!host.adoptedStyleSheets.includes(sheet)) host.adoptedStyleSheets.push(sheet);
  const known = mounted.size;
  for (const module of [modules].flat()) mounted.add(module);
  if (mounted.size === known) return;
  // In a layer, so that our own rules win without a contest of selectors.
  sheet.replaceSync(`@layer codemirror {${[...mounted].map((module) => module.getRules()).join("\n")}}`);
};

const highlighting = HighlightStyle.define([
  { tag: tags.comment, class: "tok-comment" },
  { tag: tags.separator, class: "tok-padding" },
  { tag: tags.keyword, class: "tok-opcode" },
  { tag: tags.attributeName, class: "tok-flag" },
  { tag: tags.typeName, class: "tok-type" },
  { tag: tags.className, class: "tok-global" },
  { tag: tags.labelName, class: "tok-label" },
  { tag: [tags.number, tags.string], class: "tok-constant" },
  { tag: [tags.meta, tags.punctuation], class: "tok-quiet" },
]);

/** The extensions of every editor, given its accessible name. */
export function base(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    highlightSpecialChars(),
    syntaxHighlighting(highlighting),
  ];
}

/** Shows each value of a signal for as long as the editor lives. An editor cannot change in its own update, so this waits. */
export function follows<T>(source: ReadonlySignal<T>, show: (view: EditorView, value: T) => void): Extension {
  return ViewPlugin.define((view) => {
    let isAlive = true;
    const stop = source.subscribe(() => queueMicrotask(() => isAlive && show(view, source.peek())));
    const destroy = () => {
      isAlive = false;
      stop();
    };
    return { destroy };
  });
}

/** The one replacement that turns a text into another. Leaving their ends alone keeps the scroll. */
export function replacement(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
