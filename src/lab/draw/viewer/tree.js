// Lays out and paints the tree of one pass. Nodes that look alike share one path, and only those
// in sight are painted, so that a step stays quick in a large tree.

const svg = document.getElementById("tree");
const HALF = 17;
const TALL = 30;
const LEVEL = 96;
const CHARACTER = 6.8;
/** Below this scale, text could not be read. */
const SMALLEST_FOR_TEXT = 0.4;

/** Which part of the tree is in sight: a point of the tree times `scale`, plus `x` and `y`, is in the window. */
const view = { x: 0, y: 0, scale: 1 };
/** The nodes that are not folded away, each with its `x` and `y`, and the size of the whole. */
let shown = { nodes: [], width: 0, height: 0 };

function edgeText(node) {
  const moved = node.movedFrom === null ? null : `was ${ordinal(node.movedFrom)}`;
  const hasMove = node.parent && (!search.isGivenTree || moved || node.parent.isOutOfOrder);
  return [hasMove ? node.move : null, node.odds, moved && `(${moved})`].filter(Boolean).join(" ");
}

function belowText(node) {
  return [node.kind === "LEAF" ? node.label : null, node.remark?.replace("from the ", "")].filter(Boolean).join(" ");
}

/** How far a node reaches to its left and right at any step, so that stepping moves nothing. */
function reachOf(node) {
  const widest = (texts) => CHARACTER * texts.reduce((most, text) => Math.max(most, text?.length ?? 0), 0);
  const own = node.steps.map((step) => steps[step]);
  const value = 1.25 * widest([lastStep ? node.given : factsAt(node, 0).value, ...own.map((step) => step.value)]);
  const centred = widest([edgeText(node), belowText(node)]) / 2;
  node.half = node.kind === "LEAF" ? Math.max(13, value / 2 + 4) : HALF;
  if (node.kind === "LEAF") return [Math.max(centred, node.half), Math.max(centred, node.half)];
  const window = widest(own.flatMap((step) => [`α=${step.alpha}`, `β=${step.beta}`]));
  return [Math.max(centred, HALF + Math.max(value, widest([node.label]))), Math.max(centred, HALF + window)];
}

/** Gives each subtree a band of its own. `childrenOf` says which children to draw, in order. */
function layOut(root, childrenOf) {
  const nodes = [root];
  for (const node of nodes) {
    node.drawn = childrenOf(node);
    node.drawn.forEach((child) => nodes.push(child));
  }
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const [left, right] = (node.reach ??= reachOf(node));
    let width = 0;
    for (const child of node.drawn) {
      child.offset = width + child.left;
      width += child.left + child.right + 8;
    }
    const middle = node.drawn.length ? (node.drawn[0].offset + node.drawn.at(-1).offset) / 2 : 0;
    node.drawn.forEach((child) => (child.offset -= middle));
    [node.left, node.right] = [Math.max(left, middle), Math.max(right, width - 8 - middle)];
  }
  const width = root.left + root.right;
  // A wide tree needs steeper edges, or they would run together.
  const level = LEVEL + Math.min(width / 100, 60);
  for (const node of nodes) [node.x, node.y] = [node.parent ? node.parent.x + node.offset : root.left, node.ply * level];
  shown = { nodes, width, height: nodes.at(-1).y + TALL + 30 };
}

function shapePath({ kind, x, y, half }) {
  if (kind === "MAX") return `M${x} ${y}l${half} ${TALL}h${-2 * half}z`;
  if (kind === "MIN") return `M${x - half} ${y}h${2 * half}l${-half} ${TALL}z`;
  if (kind === "LEAF") return `M${x - half} ${y}h${2 * half}v${TALL}h${-2 * half}z`;
  if (kind === "CHANCE") return `M${x} ${y}a15 15 0 0 0 0 30a15 15 0 0 0 0 -30z`;
  return `M${x} ${y}l6 6l-6 6l-6 -6z`;
}

/** Two strokes across an edge, near its lower end. */
function cutPath(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const stroke = (back) => `M${to.x - back * dx - 5 * dy} ${to.y - back * dy + 5 * dx}l${10 * dy} ${-10 * dx}`;
  return stroke(16) + stroke(20);
}

function element(name, attributes, text = "") {
  const made = document.createElementNS(svg.namespaceURI, name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  made.textContent = text;
  return made;
}

function captions(node, step, state) {
  const { x, y } = node;
  const { alpha, beta, value } = factsAt(node, step);
  const faint = state === "ahead" || state === "pruned" ? " faint" : "";
  const folded = node.drawn.length < node.children.length ? `${node.size - 1} more` : "";
  const texts = [
    [edgeText(node), x, y - 4, node.movedFrom === null ? faint : "moved"],
    [folded || (state === "done" || node.kind === "LEAF" ? belowText(node) : ""), x, y + TALL + 13, faint],
  ];
  if (node.kind === "LEAF") {
    texts.push([value, x, y + 20, `value${faint}`]);
  } else {
    texts.push([node.label, x - HALF - 1, y + 9, `left${faint}`], [value, x - HALF - 1, y + 24, `value left${faint}`]);
    if (alpha) texts.push([`α=${alpha}`, x + HALF + 1, y + 11, "right"], [`β=${beta}`, x + HALF + 1, y + 24, "right"]);
  }
  return texts.filter(([text]) => text).map(([text, x, y, style]) => element("text", { x, y, class: style }, text));
}

function paint(step, chosen) {
  const margin = 200;
  const [left, right] = [-view.x / view.scale - margin, (svg.clientWidth - view.x) / view.scale + margin];
  const [top, bottom] = [-view.y / view.scale - margin, (svg.clientHeight - view.y) / view.scale + margin];
  const isFinished = lastStep > 0 && stateAt(shown.nodes[0], step) === "done";
  const [edges, shapes, texts] = [new Map(), new Map(), []];
  const add = (paths, style, path) => paths.set(style, (paths.get(style) ?? "") + path);
  const pixel = 1 / view.scale;
  const lastDrawn = new Map();
  for (const node of shown.nodes) {
    const { parent, x, y } = node;
    const [fromX, toX] = [Math.min(x, parent?.x ?? x), Math.max(x, parent?.x ?? x)];
    if (toX < left || fromX > right || y < top || (parent?.y ?? y) > bottom) continue;
    const state = stateAt(node, step);
    const look = isFinished && node.isBest ? "best" : state;
    // Of the like nodes that share a pixel, one is enough.
    const row = look + node.ply;
    if (Math.abs(x - (lastDrawn.get(row) ?? -Infinity)) < 2 * pixel) continue;
    lastDrawn.set(row, x);
    const hasText = view.scale >= SMALLEST_FOR_TEXT;
    if (parent) {
      const [from, to] = [{ x: parent.x, y: parent.y + TALL }, { x, y: y - (hasText && edgeText(node) ? 15 : 0) }];
      add(edges, `edge ${look}`, `M${from.x} ${from.y}L${to.x} ${to.y}`);
      if (hasText && state === "pruned" && parent.steps.length > 0) add(shapes, "cut", cutPath(from, to));
    }
    if (x < left || x > right) continue;
    add(shapes, `shape ${node.kind} ${look}`, shapePath(node));
    if (hasText) texts.push(...captions(node, step, state));
  }
  const radius = Math.max(26, 7 * pixel);
  const halo = `M${chosen.x} ${chosen.y + TALL / 2 - radius}a${radius} ${radius} 0 1 0 0.01 0z`;
  const paths = [["chosen", halo], ...edges, ...shapes].map(([style, d]) => element("path", { class: style, d }));
  const group = element("g", { transform: `translate(${view.x} ${view.y}) scale(${view.scale})` });
  group.append(...paths, ...texts);
  svg.replaceChildren(group);
}

/** The scale at which the whole tree is in sight. */
function fittingScale() {
  return Math.min(1.4, (svg.clientWidth - 24) / shown.width, (svg.clientHeight - 40) / shown.height);
}

function centre(scale) {
  Object.assign(view, { scale, x: (svg.clientWidth - shown.width * scale) / 2, y: 28 });
}

/** Zooms by `factor`, keeping this point of the window where it is. */
function zoomAt(factor, x, y) {
  const scale = Math.min(4, Math.max(view.scale * factor, fittingScale() / 2));
  const change = scale / view.scale;
  Object.assign(view, { scale, x: x - (x - view.x) * change, y: y - (y - view.y) * change });
}

/** Leaves no empty band on one side while the tree runs out of the window on the other. */
function fillWidth() {
  const spare = svg.clientWidth - shown.width * view.scale;
  view.x = spare >= 24 ? spare / 2 : Math.min(12, Math.max(view.x, spare - 12));
}

/** Moves the view as little as brings a node into sight. */
function reveal(node) {
  const into = (place, least, most) => Math.min(Math.max(place, least), most) - place;
  const [x, y] = [node.x * view.scale + view.x, node.y * view.scale + view.y];
  const [left, right] = node.reach.map((reach) => Math.min(reach * view.scale + 10, svg.clientWidth / 3));
  view.x += into(x, left, svg.clientWidth - right);
  view.y += into(y, 28, svg.clientHeight - (TALL + 20) * view.scale - 6);
}

/** The node at a point of the window, if one is near. */
function nodeAt(x, y) {
  const distance = (node) => Math.hypot(node.x * view.scale + view.x - x, (node.y + TALL / 2) * view.scale + view.y - y);
  const nearest = shown.nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best));
  return distance(nearest) < Math.max(22, 26 * view.scale) ? nearest : null;
}

