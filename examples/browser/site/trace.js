// Step through the search of a tree. The viewer is the page that the library makes, in a frame.

import { updateAddress, updateLinks } from "./address.js";
import { commandFor } from "./command.js";
import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
const form = document.getElementById("trace-form");
const viewer = () => document.getElementById("viewer");
/** Whether the form has changed since the viewer was made, whose steps are then those of another search. */
let isEdited = false;
let waiting = null;

function keepStep({ detail: step }) {
  if (isEdited) return;
  form.elements.step.value = step || "";
  updateLinks();
  // Browsers limit how often an address may change.
  clearTimeout(waiting);
  waiting = setTimeout(updateAddress, 300);
}

export async function trace() {
  const settings = values(form);
  const answer = await engine.ask({ task: "trace", ...settings });
  if (!accept(form, answer)) return;
  isEdited = false;
  document.getElementById("trace-command").textContent = commandFor(settings);
  viewer().dataset.step = settings.step;
  if (answer.page === viewer().srcdoc) return viewer().dispatchEvent(new Event("go"));
  // A new frame, since a new page in the old one would be a step for the browser's Back button.
  const frame = Object.assign(viewer().cloneNode(), { srcdoc: answer.page });
  frame.addEventListener("step", keepStep);
  viewer().replaceWith(frame);
}

form.addEventListener("input", ({ target }) => {
  if (target.matches("#generator *")) return;
  isEdited = true;
  form.elements.step.value = "";
});

// The left and right arrow keys step wherever the focus is, unless they move through a text.
addEventListener("keydown", (event) => {
  const isFree = !event.target.matches("textarea, input:not([type=checkbox])") && !event.altKey && !viewer().closest("[hidden]");
  if (!isFree || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  event.preventDefault();
  if (event.target.matches("body, a")) viewer().contentWindow.focus();
  viewer().contentDocument.body?.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true }));
});
