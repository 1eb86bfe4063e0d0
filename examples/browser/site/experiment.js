// The main experiment: three ways to search the same trees, beside the least that any search needs.

import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

function row(cells) {
  const made = document.createElement("tr");
  for (const cell of cells) made.insertCell().textContent = number(cell);
  return made;
}

function show({ leaves, minimal, means, pvWins, iterations }, trials) {
  const costs = [minimal, ...means];
  for (const [place, bar] of [...byId("bars").children].entries()) {
    bar.querySelector("output").textContent = number(costs[place]);
    bar.querySelector("small").textContent = place > 0 ? `${(costs[place] / minimal).toFixed(2)} × the minimum` : "";
    bar.querySelector(".bar").style.width = `${(100 * costs[place]) / Math.max(...costs)}%`;
  }
  const change = (100 * (means[2] - means[0])) / means[0];
  byId("verdict").textContent =
    `Deepening with PV reordering needs ${Math.abs(change).toFixed(0)}% ${change > 0 ? "more" : "fewer"} evaluations than plain ` +
    `alpha-beta, and wins on ${pvWins} of ${trials} ${trials === 1 ? "tree" : "trees"}. A whole tree has ${number(leaves)} leaves.`;
  byId("iterations").replaceChildren(...iterations.map(row));
}

export async function experiment(form) {
  const settings = values(form);
  for (const slider of form.querySelectorAll("[type=range]")) slider.value = slider.nextElementSibling.value;
  byId("verdict").textContent = "Searching…";
  const answer = await engine.ask({ task: "experiment", ...settings });
  if (answer?.fault) byId("verdict").textContent = "";
  if (!accept(form, answer)) return;
  show(answer, Number(settings.trials));
  const flags = Object.entries(settings).map(([name, value]) => `--${name} ${value.trim()}`);
  byId("experiment-command").textContent = `plyward experiment ${flags.join(" ")}`;
}

for (const slider of byId("experiment-form").querySelectorAll("[type=range]")) {
  slider.oninput = () => (slider.nextElementSibling.value = slider.value);
}
