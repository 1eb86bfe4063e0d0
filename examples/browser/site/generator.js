// @ts-check
// Fills the form with a random tree, and can bring back the tree that it has replaced.

import { keepInHistory } from "./address.js";
import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byId("trace-form"));

/** @typedef {{ tree: string, flat: string }} Text A tree, and its width if it is a flat list. */
/** @type {Text} What was there before the generated trees. */
let typed = { tree: "", flat: "" };
/** @type {string | null} The tree that was generated last. */
let generated = null;

const showsGenerated = () => form.tree.value === generated;
const offerRestoring = () => (byId("restore").hidden = !showsGenerated());

/** @param {Text} text */
function replaceTree({ tree, flat }) {
  keepInHistory();
  form.tree.value = tree;
  form.flat.value = flat;
  form.tree.dispatchEvent(new Event("input", { bubbles: true }));
  form.requestSubmit();
}

async function generate() {
  const answer = await engine.ask({ task: "generate", ...values(form) });
  if (!accept(form, answer)) return;
  if (!showsGenerated()) typed = { tree: form.tree.value, flat: form.flat.value };
  generated = answer.tree;
  replaceTree({ tree: answer.tree, flat: "" });
}

byId("generate").onclick = generate;
// A message about the generator's fields follows them as they are corrected.
byId("generator").oninput = async () => {
  if (!form.querySelector("#generator .fault")) return;
  const answer = await engine.ask({ task: "generate", ...values(form) });
  if (accept(form, answer)) form.requestSubmit();
};
byId("generator").onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  generate();
};
byId("restore").onclick = () => {
  // The button is about to go, and the focus with it.
  form.tree.focus();
  replaceTree(typed);
};
form.addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (!isUndo || !showsGenerated()) return;
  event.preventDefault();
  replaceTree(typed);
});
form.addEventListener("input", offerRestoring);
// This waits until the address has been read into the form.
addEventListener("hashchange", () => setTimeout(offerRestoring));
