// What the reader has chosen to look at, besides the step and the view. Links and drafts hold all of it.
// To add a choice, add a line to one of these tables. Its value only gives its type.

const findingFields = {
  /** The text of the search box. */
  search: "",
  /** The chosen function, by its name, which outlasts a run. */
  function: "",
  /** Until it is set, the size of the tree decides. */
  changedOnly: false,
};

const displayFields = {
  sideBySide: false,
  hideDebug: false,
  hideAttributes: false,
  hideMetadata: false,
};

const framingFields = {
  /** In a comparison, "a" or "b" for that pipeline's output in place of the difference. */
  side: "",
  /** The name of the header of the loop that the graph is limited to. */
  loop: "",
  /** Whether the graph takes the width of the page. */
  wide: false,
};

/** What the reader is looking for in a run. */
export type Finding = Partial<typeof findingFields>;
/** How text is set. Both sides of a comparison share it, and it stays when an example or a file is opened. */
export type Display = Partial<typeof displayFields>;
/** Which part of the output is in sight. */
export type Framing = Partial<typeof framingFields>;

/** Reads a link's look, such as "search=gvn&sideBySide=true". It leaves out a field that a later version added. */
export function splitLook(look = ""): { finding: Finding; display: Display; framing: Framing } {
  const given = [...new URLSearchParams(look)];
  const among = (fields: Record<string, string | boolean>) => {
    const known = given.filter(([name]) => Object.hasOwn(fields, name));
    return Object.fromEntries(
      known.map(([name, text]) => [name, typeof fields[name] === "boolean" ? text === "true" : text]),
    );
  };
  return { finding: among(findingFields), display: among(displayFields), framing: among(framingFields) };
}

/** Gives nothing if nothing is chosen, which keeps most links short. */
export function joinLook(...parts: (Finding | Display | Framing)[]): string | undefined {
  const chosen = parts.flatMap(Object.entries).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(chosen).toString() || undefined;
}
