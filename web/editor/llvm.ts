// Highlighting for LLVM IR. It looks at one line at a time, so it also works on diffs and fragments.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const name = String.raw`(?:[-\w$.]+|"[^"]*")`;

/** The first pattern that matches names the token. */
const patterns: [RegExp, string][] = [
  [/^;.*/, "comment"],
  [new RegExp(`^%${name}`), "variableName"],
  [new RegExp(`^[@$]${name}`), "className"],
  [/^(?:![-\w$.]*|#\w+)/, "meta"],
  [/^c?"[^"]*"?/, "string"],
  [/^(?:[us]?0x[0-9A-Za-z]+|[-+]?\d+(?:\.\d*(?:e[-+]?\d+)?)?)/, "number"],
  [/^(?:true|false|null|none|undef|poison|zeroinitializer)\b/, "number"],
  [/^(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|token|metadata)\b/, "typeName"],
];

const label = new RegExp(`^${name}:`);
const padding = /^ {12,}(?=; (?:preds =|No predecessors))/;
const assignment = /^\s*(?:\S+\s*=\s*)?(?:(?:must|no)?tail\s+)?$/;

function token(stream: StringStream): string | null {
  if (stream.sol() && stream.match(label)) return "labelName";
  if (stream.match(padding)) return "separator";
  if (stream.eatSpace()) return null;
  for (const [pattern, kind] of patterns) {
    if (stream.match(pattern)) return kind;
  }
  if (stream.match(/^\w+/)) {
    // The word that opens a statement is its opcode; the others are flags and attributes.
    return assignment.test(stream.string.slice(0, stream.start)) ? "keyword" : "attributeName";
  }
  stream.next();
  return "punctuation";
}

export const llvm = StreamLanguage.define({
  name: "llvm",
  token,
  languageData: { commentTokens: { line: ";" } },
});
