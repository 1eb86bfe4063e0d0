// The main experiment: three ways to search the same trees, beside the least that any search needs.

import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
const byId = (id) => document.getElementById(id);

function row(cells) {
  const made = document.createElement("tr");
  for (const cell of cells) made.insertCell().textContent = cell;
  return made;
}

function show({ leaves, minimal, means, pvWins, verdict, reason, iterations }, trials) {
  const costs = [minimal, ...means];
  for (const [place, bar] of [...byId("bars").children].entries()) {
    bar.querySelector("output").textContent = costs[place];
    bar.querySelector(".bar").style.width = `${(100 * costs[place]) / Math.max(...costs)}%`;
  }
  byId("reason").textContent = reason;
  byId("verdict").textContent = verdict;
  const wins = trials > 1 ? `PV reordering is the cheapest of the three on ${pvWins} of ${trials} trees. ` : "";
  byId("wins").textContent = `${wins}A whole tree has ${leaves.toLocaleString("en")} leaves.`;
  byId("iterations").replaceChildren(...iterations.map(row));
}

export async function experiment(form) {
  const settings = values(form);
  for (const slider of form.querySelectorAll("[type=range]")) slider.value = slider.nextElementSibling.value;
  const answer = await engine.ask({ task: "experiment", ...settings });
  if (!accept(form, answer)) return;
  show(answer, Number(settings.trials));
  const flags = Object.entries(settings).map(([name, value]) => `--${name} ${value.trim()}`);
  byId("experiment-command").textContent = `plyward experiment ${flags.join(" ")}`;
}

for (const slider of byId("experiment-form").querySelectorAll("[type=range]")) {
  slider.oninput = () => (slider.nextElementSibling.value = slider.value);
}
