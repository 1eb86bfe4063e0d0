// Step through the search of a tree. The viewer is the page that the library makes, in a frame.

import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const [searcher, generator] = [new Engine(), new Engine()];
/** Longer tree text is not repeated in the command. */
const LONGEST_QUOTED = 2000;

/** The command that makes the same search. */
function commandFor({ tree, algorithm, order, deepening, strict, min, alpha, beta }) {
  const quoted = (text) => `'${text.trim().replaceAll("'", "'\\''")}'`;
  const flags = [
    tree.length > LONGEST_QUOTED ? "--file tree.txt" : `--position ${quoted(tree)}`,
    algorithm !== "alphabeta" && `--algorithm ${algorithm}`,
    order !== "none" && `--order ${order}`,
    deepening && "--deepening",
    strict && "--strict",
    min && "--root min",
    alpha.trim() && `--alpha ${alpha.trim()}`,
    beta.trim() && `--beta ${beta.trim()}`,
  ];
  return ["plyward trace tree", ...flags].filter(Boolean).join(" ");
}

export async function trace(form) {
  const [settings, frame] = [values(form), document.getElementById("viewer")];
  const answer = await searcher.ask({ task: "trace", ...settings });
  if (!accept(form, answer)) return;
  document.getElementById("trace-command").textContent = commandFor(settings);
  if (answer.page === frame.srcdoc) return;
  // A new frame, since a new page in the old one would be a step for the browser's Back button.
  frame.replaceWith(Object.assign(frame.cloneNode(), { srcdoc: answer.page }));
}

document.getElementById("generate").onclick = async ({ target: { form } }) => {
  const answer = await generator.ask({ task: "generate", ...values(form) });
  if (!accept(form, answer)) return;
  form.elements.tree.value = answer.tree;
  form.requestSubmit();
};

// The arrow keys step even before the viewer has been given the focus.
addEventListener("keydown", (event) => {
  const frame = document.getElementById("viewer");
  const isFree = event.target.matches("body, a") && !event.altKey && !frame.closest("[hidden]");
  if (!isFree || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  frame.contentWindow.focus();
  frame.contentDocument.body.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true }));
});
