// Writes the drawing as an SVG file that needs no style sheet and no script.

import type { Rect } from "./geometry";

const paints = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin"];
const fonts = ["font-family", "font-size", "font-weight", "font-style", "text-anchor"];

/** The serializer escapes all text, so a name is never read as markup. */
export function standaloneSVG(drawing: SVGGElement, bounds: Rect, title: string): string {
  const make = (name: string, attributes: object) => {
    const element = document.createElementNS(drawing.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    return element;
  };
  const copy = drawing.cloneNode(true) as SVGGElement;
  const originals = [drawing, ...drawing.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((element, i) => {
    const original = originals[i] as Element;
    const style = getComputedStyle(original);
    const inherited = i > 0 && original.parentElement ? getComputedStyle(original.parentElement) : undefined;
    for (const name of [...paints, ...fonts]) {
      const value = style.getPropertyValue(name);
      if (value !== inherited?.getPropertyValue(name)) element.setAttribute(name, value);
    }
    element.removeAttribute("class");
  });
  const { x, y, width, height } = bounds;
  const svg = make("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height });
  svg.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  const paper = make("rect", { ...bounds, fill: getComputedStyle(drawing).backgroundColor });
  svg.append(Object.assign(make("title", {}), { textContent: title }), paper, copy);
  return `${new XMLSerializer().serializeToString(svg)}\n`;
}

/** Such as "f-cfg-loops-after-licm-1k3x9z.svg". Its end comes from the content, so two pictures never share a name. */
export function fileName(words: string[], svg: string): string {
  let hash = 0;
  for (let i = 0; i < svg.length; i++) hash = Math.imul(hash ^ svg.charCodeAt(i), 16777619) >>> 0;
  const plain = words.flatMap((word) => word.slice(0, 40).match(/\w+/g) ?? []);
  return `${[...plain, hash.toString(36)].join("-")}.svg`;
}
