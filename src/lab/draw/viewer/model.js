// The search, and what is known of each node after any step. Steps count from 1, and 0 is before the first.

const search = JSON.parse(document.getElementById("search").textContent);

const passes = search.passes.map(({ reach, nodes: rows }) => {
  const nodes = [];
  for (const [above, move, kind, place, movedFrom, isBest, odds, label, given, remark, board] of rows) {
    const parent = nodes[above] ?? null;
    const ply = parent ? parent.ply + 1 : 0;
    const node = { parent, ply, move, kind, place, movedFrom, isBest, odds, label, given, remark, board };
    Object.assign(node, { children: [], steps: [], size: 1 });
    parent?.children.push(node);
    nodes.push(node);
  }
  for (let index = nodes.length - 1; index > 0; index--) nodes[index].parent.size += nodes[index].size;
  return { reach, nodes, root: nodes[0] };
});

const steps = [null];
for (const [pass, index, event, sentence, alpha, beta, value, nodes, evaluations] of search.steps) {
  const node = passes[pass].nodes[index];
  node.steps.push(steps.length);
  steps.push({ pass, node, event, sentence, alpha, beta, value, nodes, evaluations });
}
const lastStep = steps.length - 1;

// A node that is never entered is pruned by its parent's cutoff, or along with its parent.
for (const node of passes.flatMap((pass) => pass.nodes)) {
  const { parent } = node;
  if (node.steps.length > 0 || !parent) continue;
  parent.cutsAt ??= parent.steps.findLast((step) => ["cutoff", "skip"].includes(steps[step].event));
  node.prunedAt = parent.prunedAt ?? parent.cutsAt ?? parent.steps.at(-1);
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

