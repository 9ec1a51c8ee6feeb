// What one call did, before or after a step.

import type { Behaviour, Site } from "../engine/protocol";

interface SideProps {
  title: string;
  behaviour: Behaviour;
  earlier?: Behaviour;
  /** The C or C++, if its lines are linked. */
  source?: string;
}

export function Side({ title, behaviour, earlier, source }: SideProps) {
  const { ending, value, key, stopped, executed, output, written, stack, moreCalls } = behaviour;
  const { plain, originNote, origin, reader } = behaviour;
  const isComparable = earlier && !earlier.stopped && !stopped && executed !== earlier.executed;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <p class="ending" data-stopped={stopped}>
        {ending} {value && <code>{value}</code>}
      </p>
      {key && <p class="key">{key}</p>}
      {plain && <p class="plain">{plain}</p>}
      {executed > 0 && (
        <p class="executed">
          <b>{executed.toLocaleString("en")}</b> instruction{executed === 1 ? "" : "s"} executed{" "}
          {isComparable && <span>({difference(earlier.executed, executed)})</span>}
        </p>
      )}
      {stack?.map((site, i) => (
        <Place key={i} lead={i === 0 ? "In" : "Called from"} site={site} source={source} />
      ))}
      {moreCalls && <h4>And from {moreCalls.toLocaleString("en")} more</h4>}
      {originNote && <p class="origin">{originNote}</p>}
      {origin && <Place lead="In" site={origin} source={source} />}
      {reader && <Place lead="Read in" site={reader} source={source} />}
      {written?.map(({ name, text }) => (
        <Quote key={name} heading={`Left in ${name}`} text={text} />
      ))}
      {output && <Quote heading="Printed" text={output} />}
    </section>
  );
}

function difference(before: number, after: number): string {
  return `${Math.abs(after - before).toLocaleString("en")} ${after < before ? "fewer" : "more"}`;
}

function Place({ lead, site, source }: { lead: string; site: Site; source?: string }) {
  const where = `${lead} ${site.function ?? "the module"}`;
  const written = site.sourceLine && source?.split("\n")[site.sourceLine - 1]?.trim();
  if (written)
    return <Quote heading={`${where}, line ${site.sourceLine} of the source`} text={`${written}\n${site.text}`} />;
  return <Quote heading={site.line ? `${where}, line ${site.line}` : where} text={site.text} />;
}

function Quote({ heading, text }: { heading: string; text: string }) {
  return (
    <>
      <h4>{heading}</h4>
      <pre>{text}</pre>
    </>
  );
}
