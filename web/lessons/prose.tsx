// Markdown as elements. The file may be anyone's, so only listed tags are made, and it sets no attribute but a
// checked link. An image is never fetched.

import { type ComponentChildren, h } from "preact";
import type { Node } from "./library";
import { plainText } from "./outline";

const containers = new Set("p ul ol li blockquote em strong s table thead tbody tr th td".split(" "));

/** Gives what stands in for a fenced block, if anything does. */
type Fence = (node: Node) => ComponentChildren;

export function prose(nodes: Node[], fence?: Fence): ComponentChildren {
  return nodes.map((node) => element(node, fence));
}

function element(node: Node, fence?: Fence): ComponentChildren {
  const { type, tag, content, hidden } = node.token;
  const children = prose(node.children, fence);
  switch (type) {
    case "softbreak":
      return " ";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{content}</code>;
    case "fence":
    case "code_block":
      if (/^\s*compiled(\s|$)/i.test(node.token.info)) return null; // It is only for the engine.
      return fence?.(node) ?? <pre>{content}</pre>;
    case "image":
      return <i>[Image: {content || "no description"}]</i>;
    case "link_open":
      return link(String(node.token.attrGet("href")), children);
    case "heading_open":
      // The page's name and the lesson's title are above these.
      return h(tag <= "h2" ? "h3" : "h4", { "data-anchor": anchorOf(node), tabIndex: -1 }, children);
    case "ordered_list_open":
      return <ol start={Number(node.token.attrGet("start") ?? 1)}>{children}</ol>;
  }
  return containers.has(tag) && !hidden ? h(tag, null, children) : [content, children];
}

function link(href: string, children: ComponentChildren): ComponentChildren {
  if (/^https?:\/\//i.test(href)) {
    return (
      <a href={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  if (!href.startsWith("#")) return children;
  // One that holds an experiment opens it, as it would anywhere.
  return (
    <a href={href} onClick={href.includes("=") ? undefined : goToHeading}>
      {children}
    </a>
  );
}

/** As a code host names a heading. It is no id, which could clash with the page's own. */
function anchorOf(heading: Node): string {
  const words = plainText(heading).toLowerCase();
  return encodeURI(words.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

/** The fragment belongs to the experiment, so the address stays as it is. */
function goToHeading(event: MouseEvent) {
  event.preventDefault();
  const anchor = event.currentTarget as HTMLAnchorElement;
  const headings = anchor.closest("article")?.querySelectorAll<HTMLElement>("[data-anchor]") ?? [];
  [...headings].find((heading) => `#${heading.dataset.anchor}` === anchor.hash)?.focus();
}
