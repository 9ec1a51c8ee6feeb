// The <opt-play> element. It shows its author's text until it comes into view, and only then fetches
// the editors and the engine, so this file and what it imports must stay small.

import { upgradeBlocks } from "./blocks";
import { readExperiment, readRecord, sourceAttributes } from "./markup";
import type * as View from "./view";

export interface Source {
  loadView(): Promise<typeof View>;
  /** Says why loadView may have failed. */
  excuse: string;
  /** The full playground, if there is one beside this script. */
  playground?: string;
}

const generalAttributes = ["passes", "step", "view", "recorded", "readonly", "theme", "reveal", "playground"];

const waitingStyle = `
  :host { display: block; margin: 1em 0; }
  :host([hidden]) { display: none; }
  :host([reveal][recorded]) ::slotted(:last-child) { display: none; }
  slot.bare { display: block; overflow-x: auto; white-space: pre; font-family: monospace; }
  .excuse { margin: 0.5em 0; padding-left: 0.75em; border-left: 3px solid #c93; font-size: 0.875em; }`;

/** Defines the element and upgrades the page's code blocks, now and as more are added. */
export function defineElement(source: Source) {
  // A server that renders a page has no elements, and a page may include the script twice.
  if (!globalThis.customElements || customElements.get("opt-play")) return;
  // An element's text is there only once the parser has passed it.
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", () => defineElement(source));
    return;
  }
  customElements.define("opt-play", elementClass(source));
  upgrade();
  let frame = 0;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(upgrade);
  }).observe(document, { childList: true, subtree: true, attributeFilter: [hydrationMark] });
}

/** Docusaurus sets it to "true" once React has found the page as the server wrote it. */
const hydrationMark = "data-has-hydrated";

function upgrade() {
  if (document.documentElement.getAttribute(hydrationMark) !== "false") upgradeBlocks();
}

function elementClass(source: Source): CustomElementConstructor {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(waitingStyle);

  return class extends HTMLElement {
    static observedAttributes = [...generalAttributes, "language", ...sourceAttributes];

    readonly #root = this.attachShadow({ mode: "open" });
    readonly #slot = document.createElement("slot");
    readonly #sentry = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: "200px" },
    );
    #embed: View.Embed | undefined;

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [sheet];
      this.#root.append(this.#slot);
    }

    connectedCallback() {
      this.#slot.classList.toggle("bare", !this.querySelector("pre"));
      if (this.#embed) this.#update();
      else this.#sentry.observe(this);
    }

    disconnectedCallback() {
      this.#sentry.disconnect();
      this.#embed?.hide();
    }

    attributeChangedCallback() {
      this.#update();
    }

    async #start() {
      this.#sentry.disconnect();
      const view = await source.loadView().catch(() => undefined);
      if (!view) {
        const excuse = Object.assign(document.createElement("p"), { className: "excuse", role: "alert" });
        excuse.textContent = `This example cannot run here: ${source.excuse}`;
        this.#root.replaceChildren(this.#slot, excuse);
      } else if (!this.#embed) {
        this.#embed = new view.Embed(this.#root);
        this.#update();
        // Frameworks reuse an element for another example.
        const changes = { childList: true, characterData: true, subtree: true };
        new MutationObserver(() => this.#update()).observe(this, changes);
      }
    }

    #update() {
      if (!this.isConnected) return;
      this.#embed?.show(readExperiment(this), (name) => this.getAttribute(name), source.playground, readRecord(this));
    }
  };
}
