// Connect Four against the engine. The rules are the library's, and the form's moves are all the state.

import { Engine } from "./engine.js";
import { accept, values } from "./forms.js";

const engine = new Engine();
const byId = (id) => document.getElementById(id);
const form = byId("connect4-form");
const COLOURS = ["red", "yellow"];

/** The columns that the person may play now. */
let playable = [];

const played = () => form.elements.moves.value.replace(/\D/g, "");
const person = () => Number(form.elements.second.checked);

function setMoves(moves) {
  playable = [];
  form.elements.moves.value = moves;
  form.requestSubmit();
}

function draw(columns) {
  const latest = Number(played().at(-1));
  for (const [place, stones] of columns.entries()) {
    const button = byId("columns").children[place];
    const colours = stones.filter((stone) => stone !== null).map((stone) => COLOURS[stone]);
    button.ariaLabel = `Column ${place + 1}: ${colours.join(", ") || "empty"}`;
    button.ariaDisabled = !playable.includes(place + 1);
    const cell = (_, row) => {
      const isLatest = place + 1 === latest && row === colours.length - 1;
      return Object.assign(document.createElement("span"), { className: `${colours[row] ?? ""} ${isLatest ? "latest" : ""}` });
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
  playable = [];
  const board = await engine.ask({ task: "board", ...values(form) });
  if (!accept(form, board)) return;
  playable = board.turn === person() ? board.legal : [];
  draw(board.columns);
  byId("status").textContent = statusOf(board);
  if (board.turn === person() || board.legal.length === 0) return;
  const asked = form.elements.moves.value;
  const reply = await engine.ask({ task: "reply", ...values(form) });
  if (reply?.fault) byId("status").textContent = "";
  if (accept(form, reply) && form.elements.moves.value === asked) setMoves(played() + reply.move);
}

function play(column) {
  if (playable.includes(column)) setMoves(played() + column);
}

for (let column = 1; column <= 7; column++) {
  byId("columns").append(Object.assign(document.createElement("button"), { onclick: () => play(column) }));
}
addEventListener("keydown", ({ key, target, ctrlKey, altKey, metaKey }) => {
  const isTyping = target.matches("select, input:not([type=checkbox])") || ctrlKey || altKey || metaKey;
  if (!form.parentElement.hidden && !isTyping) play(Number(key));
});
byId("undo").onclick = () => {
  // Back to the person's last turn.
  const count = played().length % 2 === person() ? 2 : 1;
  setMoves(played().slice(0, -count));
};
byId("restart").onclick = () => {
  // Another seed, so that a weak level makes other mistakes.
  form.elements.seed.value = (Number(form.elements.seed.value) || 0) + 1;
  setMoves("");
};
