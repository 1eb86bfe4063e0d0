// The search, and what is known of each node after any step. Steps count from 1, and 0 is before the first.

const search = JSON.parse(document.getElementById("search").textContent);

/** @type {{ enteredAt?: number }[]} What is known of each position, over all visits. A node's `id` is its place here. */
const positions = [{}];
const ids = new Map();

function idOf(parent, move) {
  const key = `${parent.id} ${move}`;
  if (!ids.has(key)) ids.set(key, positions.push({}) - 1);
  return ids.get(key);
}

const passes = search.passes.map(({ reach, nodes: rows }, pass) => {
  const nodes = [];
  let isNumbered = false;
  for (const [above, move, kind, place, movedFrom, isBest, odds, label, number, given, remark, board] of rows) {
    const parent = nodes[above] ?? null;
    const ply = parent ? parent.ply + 1 : 0;
    const node = { parent, ply, move, kind, place, movedFrom, isBest, odds, label, given, remark, board };
    node.tag = label ?? (number && `#${number}`);
    Object.assign(node, { pass, id: parent ? idOf(parent, move) : 0, children: [], steps: [], size: 1 });
    isNumbered ||= number !== null;
    parent?.children.push(node);
    nodes.push(node);
  }
  for (let index = nodes.length - 1; index > 0; index--) nodes[index].parent.size += nodes[index].size;
  return { reach, nodes, isNumbered, root: nodes[0] };
});

/** @type {any[]} */
const steps = [null];
for (const [pass, index, event, sentence, alpha, beta, value, nodes, evaluations] of search.steps) {
  const node = passes[pass].nodes[index];
  // The answer comes after the root is left.
  if (event !== "result") node.steps.push(steps.length);
  positions[node.id].enteredAt ??= steps.length;
  steps.push({ pass, node, event, sentence, alpha, beta, value, nodes, evaluations });
}
const lastStep = steps.length - 1;

// A node that is never entered is pruned by its parent's cutoff, or along with its parent.
for (const node of passes.flatMap((pass) => pass.nodes)) {
  const { parent } = node;
  if (node.steps.length > 0 || !parent) continue;
  parent.cutsAt ??= parent.steps.findLast((step) => ["cutoff", "skip", "probe"].includes(steps[step].event));
  node.prunedAt = parent.prunedAt ?? parent.cutsAt ?? parent.steps.at(-1);
  node.branch = parent.branch ?? node;
}

/** The child of `node` that the search entered last before this step. */
function latestChild(node, step) {
  return node.children.findLast((child) => child.steps[0] < step);
}

/** The move that caused the cutoff of this step, if a move did. */
function causeOf(step) {
  return steps[step]?.event === "cutoff" ? latestChild(steps[step].node, step) : undefined;
}

/** The move further up that set the α or β by which this step cuts off, if one did. */
function sourceOf(step) {
  const cutoff = steps[step];
  const [end, owner] = { MIN: ["alpha", "MAX"], MAX: ["beta", "MIN"] }[cutoff.node.kind] ?? [];
  for (let above = causeOf(step) && cutoff.node.parent; above && above.kind !== "CHANCE"; above = above.parent) {
    const update = above.steps.findLast((at) => at < step && steps[at].event === "update" && steps[at].value !== null);
    if (update && above.kind === owner && steps[update][end] === cutoff[end]) return latestChild(above, update);
  }
}

/** The ends of the branches that a pass has pruned by this step, in the order pruned. */
function prunedBy(pass, step) {
  const isEnd = (node) => node.prunedAt && node.children.length === 0 && steps[node.prunedAt].event !== "leave";
  // A move that is searched twice may have the same leaf pruned twice.
  const seen = new Set();
  pass.ends ??= pass.nodes.filter((node) => isEnd(node) && !seen.has(node.id) && seen.add(node.id));
  return pass.ends.filter((node) => node.prunedAt <= step);
}

/** The number of the pass that holds this step. */
function passAt(step) {
  return steps[step]?.pass ?? 0;
}

/** One of "ahead", "open", "done" and "pruned". In an exercise, every node looks done. */
function stateAt(node, step) {
  if (lastStep === 0) return "done";
  if (node.steps.length === 0) return node.prunedAt <= step ? "pruned" : "ahead";
  return step < node.steps[0] ? "ahead" : step < node.steps.at(-1) ? "open" : "done";
}

/** The node's window and value after a step, as far as they are known. */
function factsAt(node, step) {
  const facts = { value: node.kind === "LEAF" ? node.given : null };
  if (lastStep === 0 && node.given !== null) facts.value ??= `≈${node.given}`;
  for (const number of node.steps) {
    if (number > step) break;
    const { alpha, beta, value } = steps[number];
    Object.assign(facts, node.kind === "LEAF" ? {} : { alpha, beta }, value === null ? {} : { value });
  }
  if (steps[step]?.event === "result" && steps[step].node === node) facts.value = steps[step].value;
  return facts;
}

function lineTo(node) {
  const line = [];
  for (; node.parent; node = node.parent) line.unshift(node.move);
  return line;
}

function ordinal(turn) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return turn + 1 + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(turn + 1)];
}

