// @ts-check
// The text round the tree: the step, the chosen node and why it was pruned, and all that is pruned so far.

/**
 * @typedef {object} TreeNode A node of `model.js`.
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 * @property {number[]} steps
 * @property {number} ply
 * @property {number} id
 * @property {string} move
 * @property {string} kind
 * @property {string | null} label
 * @property {string | null} tag What the picture writes at the node: its label, or else a leaf's number.
 * @property {string | null} given
 * @property {number | null} movedFrom
 * @property {number | null} board
 * @property {number} prunedAt
 * @property {TreeNode} branch
 */

/** The list of what is pruned names the latest so many, until the reader asks for all. */
const MOST_LISTED = 40;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {TreeNode} node */
const nameOf = (node) => node.label ?? `${node.parent?.kind === "CHANCE" ? "outcome" : "move"} ${node.move}`;

/**
 * As in `move 2 at the root`, or `move 2 after 4 3`.
 * @param {TreeNode} node
 */
function nameWithPlace(node) {
  if (node.label) return node.label;
  if (!node.parent?.parent) return `${nameOf(node)} at the root`;
  return `${nameOf(node)} ${node.parent.label ? `at ${node.parent.label}` : `after ${lineTo(node.parent).join(" ")}`}`;
}

/** @param {number} step */
function describeStep(step) {
  const { nodes = 0, evaluations = 0, sentence } = steps[step] ?? {};
  byId("sentence").textContent = sentence ?? "Nothing is searched yet: press Next or the right arrow key.";
  byId("counts").textContent = `Step ${step} of ${lastStep}. So far ${count(nodes, "node")}, ${count(evaluations, "evaluation")}.`;
  byId("notes").classList.toggle("later", step > 0 && step < lastStep);
  const pass = passes[passAt(step)];
  byId("moved").textContent = pass.moved ??= movedText(pass.nodes);
  listPruned(step);
}

/**
 * @param {TreeNode} node
 * @param {number} step
 */
function describeNode(node, step) {
  const { alpha, beta, value } = /** @type {Record<string, string | null>} */ (factsAt(node, step));
  const state = stateAt(node, step);
  /** @type {Record<string, string>} */
  const kinds = { MAX: "MAX moves", MIN: "MIN moves", CHANCE: "A chance node", LEAF: "A leaf" };
  const states = { ahead: "Not reached yet", open: "Being searched", pruned: "", done: lastStep > 0 && "Searched" };
  const name = node.parent ? `After ${lineTo(node).join(" ")}` : "The root";
  byId("node-name").textContent = node.tag ? `${name}: ${node.tag}` : name;
  const facts = [kinds[node.kind], states[state], alpha && `α=${alpha}, β=${beta}`, value && `Value ${value}`];
  if (node.kind !== "LEAF" && node.given && lastStep > 0) facts.push(`Estimate ${node.given}`);
  byId("node-facts").textContent = facts.filter(Boolean).map((fact) => `${fact}.`).join(" ");
  byId("board").textContent = search.boards[node.board ?? -1] ?? "";
  byId("why").textContent = state === "pruned" ? whyPruned(node) : "";
  byId("to-cutoff").hidden = state !== "pruned";
}

/** @param {TreeNode} node */
function whyPruned(node) {
  const [cutoff, cause, source] = [node.prunedAt, causeOf(node.prunedAt), sourceOf(node.prunedAt)];
  const along = node.branch === node ? "" : ` along with ${nameOf(node.branch)}`;
  const what = steps[cutoff].event === "leave" ? "Left unsearched" : "Pruned";
  const sentences = [`${what}${along} at step ${cutoff}${cause ? `, because of ${nameWithPlace(cause)}` : ""}.`, steps[cutoff].sentence];
  if (source) sentences.push(`That ${steps[cutoff].node.kind === "MIN" ? "α" : "β"} comes from ${nameWithPlace(source)}.`);
  const { enteredAt } = positions[node.id];
  if (enteredAt) sentences.push(`The search comes here another time, at step ${enteredAt}.`);
  return sentences.join(" ");
}

/**
 * What the orderer has moved forward in a pass, the nodes nearest the root first.
 * @param {TreeNode[]} nodes
 */
function movedText(nodes) {
  const MOST = 4;
  const moved = nodes.filter((node) => node.movedFrom !== null).sort((a, b) => a.ply - b.ply);
  const texts = moved.slice(0, MOST).map((node) => `${nameWithPlace(node)}, from ${ordinal(node.movedFrom)}`);
  const others = moved.length > MOST ? `; and ${moved.length - MOST} more` : "";
  return moved.length ? `Moved forward in this pass: ${texts.join("; ")}${others}.` : "";
}

/** @type {TreeNode[]} What the list has buttons for. */
let listed = [];

/**
 * Lists what the picture of the current pass shows as pruned.
 * @param {number} step
 */
function listPruned(step) {
  const pass = passes[passAt(step)];
  /** @type {TreeNode[]} */
  const pruned = prunedBy(pass, step);
  /** @param {TreeNode} node */
  const wasSearched = (node) => (positions[node.id].enteredAt ?? Infinity) <= step;
  const latest = byId("all-pruned").checked ? pruned : pruned.slice(-MOST_LISTED);
  byId("pruned-count").textContent = prunedHeading(pass, pruned.length, latest.length);
  byId("searched-too").hidden = !latest.some(wasSearched);
  byId("all-pruned-label").hidden = pruned.length <= MOST_LISTED;

  // The buttons stay if they can, as there may be thousands, and one of them may have the focus.
  const buttons = [...byId("pruned").children];
  let kept = 0;
  while (kept < latest.length && latest[kept] === listed[kept]) kept++;
  for (const button of buttons.splice(kept)) button.remove();
  for (const node of latest.slice(kept)) {
    const textContent = node.tag ?? lineTo(node).join(" ");
    buttons.push(byId("pruned").appendChild(Object.assign(document.createElement("button"), { textContent, onclick: () => showNode(node) })));
  }
  latest.forEach((node, place) => buttons[place].classList.toggle("searched", wasSearched(node)));
  listed = latest;
}

/**
 * @param {{ nodes: { remark: string | null }[], isNumbered: boolean, isCut?: boolean }} pass
 * @param {number} pruned
 * @param {number} listed How many of the pruned nodes have a button.
 */
function prunedHeading(pass, pruned, listed) {
  pass.isCut ??= pass.nodes.some((node) => node.remark === "more below");
  const where = pass.isCut ? ` in the levels shown${passes.length > 1 ? " of this pass" : ""}` : passes.length > 1 ? " in this pass" : "";
  if (pruned === 0) return `Nothing is pruned so far${where}.`;
  const total = listed < pruned ? `the latest ${listed} of ${pruned.toLocaleString("en")}` : `${pruned.toLocaleString("en")} in all`;
  return `Pruned ${pass.isNumbered ? "leaves" : "moves"}${where} (${total}):`;
}

/** Makes room for the widest and the tallest board, so that none is cut off and stepping moves nothing. */
function sizeBoard() {
  let [columns, rows] = [0, 0];
  for (const board of /** @type {string[]} */ (search.boards)) {
    const lines = board.trimEnd().split("\n");
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((most, line) => Math.max(most, line.length), columns);
  }
  document.body.style.setProperty("--columns", String(Math.max(1, columns)));
  document.body.style.setProperty("--rows", String(Math.max(1, rows)));
}
