// The editor of peephole rules, and their highlighting.

import { bracketMatching, StreamLanguage, type StringStream } from "@codemirror/language";
import { EditorView, highlightActiveLineGutter, lineNumbers, placeholder } from "@codemirror/view";
import type { Experiment } from "../experiment";
import type { OwnRules } from "../rules";
import { base } from "./base";
import { boundEditor } from "./input";

/** The first pattern that matches names the token. */
const patterns: [RegExp, string][] = [
  [/^#.*/, "comment"],
  [/^[%$][\w.]+/, "variableName"],
  [/^(?:=>|if\b|for\b|in\b)/, "labelName"],
  [/^(?:\d[\w.]*|(?:[CK]\d*|SMIN|SMAX|true|false|poison|undef)\b)/, "number"],
  [/^(?:i\d+|half|float|double)\b/, "typeName"],
  [/^(?:nsw|nuw|exact|disjoint|nneg|samesign|once|ordered)\b|^\w+(?=[([])/, "attributeName"],
  [/^[\w.]+/, "keyword"],
];

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  const before = stream.string.slice(0, stream.start).trimStart();
  if (before === "" && stream.match(/^rule [^:]*:?/)) return "labelName";
  if (before.startsWith("rule ")) {
    stream.skipToEnd();
    return "comment";
  }
  const found = patterns.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? "punctuation";
}

const language = StreamLanguage.define({ name: "rules", token, languageData: { commentTokens: { line: "#" } } });

export function rulesEditor({ text, faults }: OwnRules, experiment: Experiment): EditorView {
  return boundEditor(experiment, text, faults, [
    base("Rules"),
    language,
    lineNumbers(),
    highlightActiveLineGutter(),
    bracketMatching(),
    EditorView.lineWrapping,
    placeholder("rule NAME: One sentence that says why.\n  PATTERN => RESULT if GUARD"),
  ]);
}
