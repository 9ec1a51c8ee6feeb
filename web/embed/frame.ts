// embed.html: one embed that fills an iframe. The fragment is a link's, and the query holds the attributes.

import { Embed, readLink } from "./view";

const root = document.body.attachShadow({ mode: "open" });
const query = new URLSearchParams(location.search);

// A frame's address is not the author's alone to write, so it cannot choose where the link leads.
query.delete("playground");
addEventListener("hashchange", () => location.reload());
root.append("Loading the example…");
try {
  const experiment = await readLink(location.hash);
  new Embed(root).show(experiment, (name) => query.get(name), "..");
} catch (error) {
  const alert = Object.assign(document.createElement("p"), { role: "alert" });
  alert.textContent = `This example cannot be shown: ${(error as Error).message}`;
  root.replaceChildren(alert);
}
