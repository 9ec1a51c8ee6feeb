// The card of a hint.

import { Fragment } from "preact";
import type { Hint } from "../engine/protocol";

export function HintCard({ title, sentence, differences, facts = [], uses, moreUses }: Hint) {
  return (
    <div class="hint" role="tooltip">
      <code>{title}</code>
      {sentence && <p>{sentence}</p>}
      {differences && (
        <p>
          <b>Known differences from LLVM’s:</b> {differences}
        </p>
      )}
      {(facts.length > 0 || uses) && (
        <dl>
          {facts.map(({ name, text }) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </Fragment>
          ))}
          {uses && <dt>Used by</dt>}
          {uses?.map((use, i) => (
            <dd key={i} class="use">
              {use}
            </dd>
          ))}
          {moreUses && <dd>and {moreUses.toLocaleString("en")} more</dd>}
        </dl>
      )}
    </div>
  );
}
