// Connect Four against the engine. The rules are the library's, and the form's moves are all the state.

import { keepInHistory } from "./address.js";
import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
const byId = (id) => document.getElementById(id);
const form = byId("connect4-form");
const COLOURS = ["red", "yellow"];
/** The engine takes at least so many milliseconds, so that a double click cannot also play the person's next move. */
const LEAST_THINKING = 500;

/** The columns that the person may play now. */
let playable = [];
/** Whose game was drawn last: 0 if the person moves first in it, and 1 if second. */
let drawnSide = 0;
/** Counts the updates, so that a reply that has been overtaken is dropped. */
let updates = 0;

const played = () => form.elements.moves.value.replace(/\D/g, "");
const person = () => Number(["1", "true", "on"].includes(form.elements.second.value));

function setMoves(moves) {
  playable = [];
  form.elements.moves.value = moves;
  form.requestSubmit();
}

function draw({ columns, fours }) {
  const latest = Number(played().at(-1));
  for (const [place, stones] of columns.entries()) {
    const button = byId("columns").children[place];
    const colours = stones.filter((stone) => stone !== null).map((stone) => COLOURS[stone]);
    button.ariaLabel = `Column ${place + 1}: ${colours.join(", ") || "empty"}`;
    button.ariaDisabled = !playable.includes(place + 1);
    const cell = (_, row) => {
      const isLatest = place + 1 === latest && row === colours.length - 1;
      const isInFour = fours.some(([x, y]) => x === place && y === row);
      const className = [colours[row], isLatest && "latest", isInFour && "four"].filter(Boolean).join(" ");
      return Object.assign(document.createElement("span"), { className });
    };
    button.replaceChildren(String(place + 1), ...stones.map(cell));
  }
}

function statusOf({ legal, winner, turn }) {
  if (winner !== null) return winner === person() ? "You win." : "The engine wins.";
  if (legal.length === 0) return "The game is a draw.";
  const latest = played() && `The engine played column ${played().at(-1)}. `;
  return turn === person() ? `${latest}Your move, with ${COLOURS[turn]}.` : "The engine is thinking…";
}

export async function connect4() {
  const update = ++updates;
  playable = [];
  if (person() !== drawnSide) byId("engine-first").checked = drawnSide = person();
  const board = await engine.ask({ task: "board", ...values(form) });
  if (!accept(form, board)) return;
  playable = board.turn === person() ? board.legal : [];
  draw(board);
  byId("status").textContent = statusOf(board);
  if (board.turn === person() || board.legal.length === 0) return;
  const asked = form.elements.moves.value;
  const pause = new Promise((resolve) => setTimeout(resolve, LEAST_THINKING));
  const [reply] = await Promise.all([engine.ask({ task: "reply", ...values(form) }), pause]);
  if (update !== updates) return;
  if (reply && !reply.move) byId("status").textContent = "";
  if (accept(form, reply) && form.elements.moves.value === asked) setMoves(played() + reply.move);
}

function play(column) {
  if (playable.includes(column)) setMoves(played() + column);
}

for (let column = 1; column <= 7; column++) {
  byId("columns").append(Object.assign(document.createElement("button"), { onclick: () => play(column) }));
}
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox])") || event.ctrlKey || event.altKey || event.metaKey;
  if (form.parentElement.hidden || isTyping || !/^\d$/.test(event.key)) return;
  // A menu with the focus would take the digit for a choice.
  event.preventDefault();
  if (!event.repeat) play(Number(event.key));
});
// The game waits until the field is left, but a message about the moves follows them as they are corrected.
form.elements.moves.oninput = async ({ target }) => {
  if (!target.ariaInvalid) return;
  const board = await engine.ask({ task: "board", ...values(form) });
  if (accept(form, board)) draw(board);
};
byId("undo").onclick = () => {
  // Back to the person's last turn.
  const count = played().length % 2 === person() ? 2 : 1;
  setMoves(played().slice(0, -count));
};
function restart() {
  form.elements.second.value = byId("engine-first").checked ? "1" : "";
  setMoves("");
}

byId("restart").onclick = () => {
  keepInHistory();
  // Another seed, so that the engine plays another game.
  form.elements.seed.value = (Number(form.elements.seed.value) || 0) + 1;
  restart();
};
// A game in which the person has moved keeps its sides.
byId("engine-first").onchange = () => played().length <= person() && restart();
