// @ts-check
// Draws two searches of one tree. The tree lies on its side twice, and both copies meet in one column of leaves.

/**
 * @typedef {{ parent: number | null, kind: string, label: string | null, value: string | null }} TreeNode
 * @typedef {object} Search
 * @property {number} nodes
 * @property {number} evaluations
 * @property {number} forDeepening The evaluations that shallower iterations added.
 * @property {number} forReSearches The evaluations of leaves that the same iteration had evaluated before.
 * @property {number} orderingEvaluations
 * @property {boolean} usedOracle
 * @property {(number | null)[]} turns For each node, `null` if it was pruned. A leaf has its turn among the leaves.
 * @typedef {{ tree: TreeNode[], searches: Search[] }} Comparison Each node of the tree comes before those below it.
 */

/** The class of what belongs to each search. */
export const SIDES = ["first", "second"];
/** The height that the picture aims for, and that of a leaf's row at the least and the most if it has text. */
const [HEIGHT, LEAST_ROW, MOST_ROW] = [520, 15, 30];
/** With more leaves, the rows are too thin for text, and only so many leaves get their names. */
const [MOST_WRITTEN, LANDMARKS] = [256, 20];
const [CHARACTER, LONGEST_TEXT, MARGIN] = [7.3, 12, 12];

/** @param {string} text */
const shortened = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text);
/** @type {(leaf: TreeNode, name: string) => string} */
const textOf = ({ value }, name) => `${shortened(name)}=${shortened(value?.replace("inf", "∞") ?? "")}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
/** @param {number} turn */
const ordinal = (turn) => turn + ENDINGS[ORDINALS.select(turn)];

/**
 * What the picture and the table call each leaf, in the tree's own order: its label, or else its number.
 * @param {TreeNode[]} tree
 */
export function leafNames(tree) {
  return tree.filter((node) => node.kind === "LEAF").map((leaf, place) => leaf.label ?? `#${place + 1}`);
}

/**
 * Each node's depth, and its row: a leaf has its own, and another node lies midway between its outer children.
 * @param {TreeNode[]} tree
 */
function layOut(tree) {
  const places = tree.map(() => ({ ply: 0, row: 0, top: Infinity, bottom: 0 }));
  let leaves = 0;
  for (const [node, { parent, kind }] of tree.entries()) {
    if (parent !== null) places[node].ply = places[parent].ply + 1;
    if (kind === "LEAF") places[node].top = places[node].bottom = leaves++;
  }
  for (let node = tree.length - 1; node >= 0; node--) {
    const row = (places[node].row = (places[node].top + places[node].bottom) / 2);
    const above = places[tree[node].parent ?? -1];
    if (above) Object.assign(above, { top: Math.min(above.top, row), bottom: Math.max(above.bottom, row) });
  }
  return { places, leaves, plies: places.reduce((most, { ply }) => Math.max(most, ply), 0) };
}

/** @type {(kind: string, x: number, y: number) => string} */
function shapePath(kind, x, y) {
  if (kind === "CHANCE") return `M${x} ${y - 5}a5 5 0 1 0 0.01 0z`;
  return kind === "MAX" ? `M${x} ${y - 6}l6 11h-12z` : `M${x} ${y + 6}l6 -11h-12z`;
}

/** @type {(name: string, attributes: Record<string, string | number>, text?: string) => Element} */
function element(name, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
  made.textContent = text;
  return made;
}

/**
 * @param {Element} svg
 * @param {Comparison} comparison
 */
export function drawBoth(svg, { tree, searches }) {
  const { places, leaves, plies } = layOut(tree);
  const hasText = leaves <= MOST_WRITTEN;
  const rowHeight = hasText ? Math.max(LEAST_ROW, Math.min(MOST_ROW, HEIGHT / leaves)) : (2 * HEIGHT) / leaves;
  const names = leafNames(tree);
  /** @param {number} leaf */
  const textAt = (leaf) => textOf(tree[leaf], names[places[leaf].row]);
  const widest = hasText ? Math.max(...tree.map(({ kind }, node) => (kind === "LEAF" ? textAt(node).length : 0))) : 6;
  const [middle, half] = [svg.clientWidth / 2, (widest * CHARACTER) / 2 + 6];
  // The turn of a leaf stands between its box and its edges.
  const tip = middle - half - (hasText ? 18 + 6 * String(leaves).length : 0);
  /** @type {(node: number, side: number) => [number, number]} */
  const pointOf = (node, side) => {
    const x = tree[node].kind === "LEAF" ? tip : MARGIN + ((tip - MARGIN) * places[node].ply) / plies;
    return [side ? 2 * middle - x : x, (places[node].row + 0.5) * rowHeight];
  };

  // Things that look alike share one path, so that a large tree stays quick.
  /** @type {Record<string, string>[]} */
  const [edges, shapes] = [{}, {}];
  /** @type {Element[]} */
  const texts = [];
  /** @type {(paths: Record<string, string>, style: string, path: string) => string} */
  const add = (paths, style, path) => (paths[style] = (paths[style] ?? "") + path);
  for (const [node, { parent, kind, label }] of tree.entries()) {
    const y = pointOf(node, 0)[1];
    for (const [side, { turns }] of searches.entries()) {
      const [style, [x]] = [turns[node] === null ? "pruned" : SIDES[side], pointOf(node, side)];
      if (parent !== null) add(edges, style, `M${pointOf(parent, side)}L${x} ${y}`);
      if (!hasText) continue;
      const small = { class: `small ${style}`, x, y };
      if (kind !== "LEAF") add(shapes, `shape ${style}`, shapePath(kind, x, y));
      if (kind !== "LEAF" && label) texts.push(element("text", { ...small, y: y - 12 }, shortened(label)));
      if (kind === "LEAF" && turns[node]) texts.push(element("text", { ...small, x: (x + middle + (side ? half : -half)) / 2 }, ordinal(turns[node])));
    }
    if (kind !== "LEAF") continue;
    const needing = SIDES.filter((_, side) => searches[side].turns[node] !== null);
    const [style, tall] = [["pruned", needing[0], "both"][needing.length], hasText ? rowHeight - 2 : 0];
    add(shapes, `shape ${style}`, `M${middle - half} ${y - tall / 2}h${2 * half}v${tall}h${-2 * half}z`);
    if (hasText) texts.push(element("text", { class: style, x: middle, y }, textAt(node)));
    else if ((places[node].row + 1) % Math.ceil(leaves / LANDMARKS) === 0 && places[node].row < leaves * 0.99) {
      texts.push(element("text", { class: "small", x: middle, y }, shortened(names[places[node].row])));
    }
  }
  // What is pruned lies below the rest.
  const layers = [edges, shapes].flatMap((paths) => Object.entries(paths).sort(([a], [b]) => +b.endsWith("pruned") - +a.endsWith("pruned")));
  svg.setAttribute("height", String(leaves * rowHeight));
  svg.replaceChildren(...layers.map(([style, d]) => element("path", { class: style, d })), ...texts);
}
