// The page's style sheets, fitted to live in a shadow root on somebody else's page.

import { StyleModule } from "style-mod";
import "../editor/base";
import controls from "../style/controls.css";
import editor from "../style/editor.css";
import proof from "../style/proof.css";
import theme from "../style/theme.css";
import waiting from "../style/waiting.css";
import embed from "./embed.css";

// A rem would follow the host page's font size, the one thing that a shadow root cannot shut out.
const inPixels = (css: string) => css.replace(/([\d.]+)rem\b/g, (_, size) => `${size * 16}px`);

export const sheet = new CSSStyleSheet();
let ofThePage = "";

/** A view that is loaded late brings its own. The embed's rules stay last, so that they win. */
export function addStyles(css: string) {
  ofThePage += css.replaceAll(":root", ":where(.embed)");
  sheet.replaceSync(inPixels(ofThePage + embed));
}

addStyles(theme + controls + editor + waiting + proof);

// A new editor mounts its rules on the document, until it is told of the shadow root that it is in.
const mount = StyleModule.mount;
const nowhere = document.createElement("div").attachShadow({ mode: "closed" });
StyleModule.mount = (root, modules) => mount(root === document ? nowhere : root, modules);
