// The site's embed.js. It works as a classic script and as a module, so it cannot use import.meta.

import { defineElement } from "./element";

const viewPath = `./${RELEASE}/view.js`;
const script = document.currentScript as HTMLScriptElement | null;
// A module resolves a relative import by itself, but a classic script from another origin does not.
const view = script ? new URL(viewPath, script.src).href : viewPath;

defineElement({
  loadView: () => import(view),
  excuse:
    `${script ? view : "view.js"} did not load. ` +
    "If it is on another origin, that server must send the header Access-Control-Allow-Origin: *.",
  // The view knows its own address, and the playground is in the folder above it.
  playground: "..",
});
