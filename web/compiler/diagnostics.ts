// Reads clang's messages, and places them in the source.

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  /** In UTF-16 units of the source. A fault in a header is placed at the line that led there. */
  from?: number;
  to?: number;
}

/** The result of a compile that gave no IR, for a reason that has no place in the source. */
export function failure(message: string): { diagnostics: Diagnostic[] } {
  return { diagnostics: [{ severity: "error", message }] };
}

/** Has the compiler proper print one line a message, with the lines of the file whatever #line says. */
export const diagnosticFlags = [
  "-fno-caret-diagnostics",
  "-fdiagnostics-print-source-range-info",
  "-fno-diagnostics-use-presumed-location",
];

/** As in `source.c:3:9:{3:5-3:8}: error: …`, or with no place, `clang: error: …`. */
const messageLine = /^(?:(.+?):(\d+):(\d+):((?:\{[\d:-]+\})*):? |[\w+-]+: )?(?:fatal )?(error|warning|note): (.*)/;
const includeLine = /^In file included from (.+):(\d+):$/;
const token = /^(?:[\p{L}\p{N}_$]+|"[^"]*"|<[\w/.+]+>|[-+*/%&|^<>=!]=|&&|\|\||->|\+\+|--|<<|>>|.)/u;
const mostMessages = 200;

/** The offsets of the places that clang names by a line and a column of bytes, both from 1. */
class Places {
  readonly #lines: RegExpExecArray[];

  constructor(text: string) {
    this.#lines = [...text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)];
  }

  #line(number: number) {
    const line = this.#lines[number - 1] ?? this.#lines.at(-1);
    return { start: line?.index ?? 0, text: line?.[0] ?? "" };
  }

  wholeLine(number: number) {
    const { start, text } = this.#line(number);
    return { from: start, to: start + text.length };
  }

  /** The token at a column, widened by the ranges that lie on its line. */
  around(number: number, column: number, ranges: string) {
    const { start, text } = this.#line(number);
    const bytes = new TextEncoder().encode(text);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const units = (column: number) => decoder.decode(bytes.subarray(0, column - 1)).length;
    const caret = units(column);
    const ends = [caret, caret + (token.exec(text.slice(caret))?.[0].length ?? 0)];
    for (const [, first, last] of ranges.matchAll(RegExp(`\\{${number}:(\\d+)-${number}:(\\d+)\\}`, "g"))) {
      ends.push(units(Number(first)), units(Number(last)));
    }
    return { from: start + Math.min(...ends), to: start + Math.max(...ends) };
  }
}

function explained(message: string): string {
  if (!/^('.*' file not found|cannot open file)/.test(message)) return message;
  return `${message.replace(/: Capabilities.*/, "")}. Only the standard headers of C and C++ are here, since others could not be right for the target`;
}

/** @param file the name that clang knows `text` by */
export function readDiagnostics(printed: string, file: string, text: string): Diagnostic[] {
  const places = new Places(text);
  const diagnostics: Diagnostic[] = [];
  /** Clang names the #include that led to a header only when that changes. */
  let lastInclude: Pick<Diagnostic, "from" | "to"> = {};
  /** A fault in a header, until one of its notes names a place in the source. */
  let inHeader: Diagnostic | undefined;
  let hasError = false;

  for (const printedLine of printed.split("\n")) {
    const [, includer, includedAt] = includeLine.exec(printedLine) ?? [];
    if (includer === file) lastInclude = places.wholeLine(Number(includedAt));
    const [, path, line, column, ranges = "", kind, words = ""] = messageLine.exec(printedLine) ?? [];
    if (!kind) continue;
    const severity = kind as Diagnostic["severity"];
    const isFirstError: boolean = severity === "error" && !hasError;
    if (diagnostics.length >= mostMessages && !isFirstError) continue;
    hasError ||= isFirstError;
    if (severity !== "note") inHeader = undefined;

    const message = explained(words);
    if (path === file) {
      const place = places.around(Number(line), Number(column), ranges);
      if (inHeader) Object.assign(inHeader, place);
      inHeader = undefined;
      diagnostics.push({ severity, message, ...place });
    } else if (severity !== "note" && path?.startsWith("/")) {
      inHeader = { severity, message: `in ${path.split("/").at(-1)}: ${message}`, ...lastInclude };
      diagnostics.push(inHeader);
    } else if (severity !== "note" || !path) {
      diagnostics.push({ severity, message });
    }
  }
  return diagnostics;
}
