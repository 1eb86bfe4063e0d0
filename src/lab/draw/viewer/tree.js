// Lays out and paints the tree of one pass. Nodes that look alike share one path, and only those
// in sight are painted, so that a step stays quick in a large tree.

const svg = /** @type {Element} */ (document.getElementById("tree"));
const HALF = 17;
const TALL = 30;
/** The usual distance between two levels, and the least. */
const [LEVEL, CLOSEST_LEVEL] = [96, 60];
const CHARACTER = 6.8;
/** Below this scale the usual text could not be read, so less of it is written, at `SMALL_TEXT` pixels. */
const SMALLEST_FOR_TEXT = 0.65;
const SMALL_TEXT = 10;

/** The nodes that are not folded away, each with its `x` and `y`, and the size of the whole. */
let shown = { nodes: [], width: 0, plies: 0, level: LEVEL };

function edgeText(node) {
  const moved = node.movedFrom === null ? null : `was ${ordinal(node.movedFrom)}`;
  const hasMove = node.parent && (!passes[node.pass].isNumbered || moved || node.parent.isOutOfOrder);
  return [hasMove ? node.move : null, node.odds, moved && `(${moved})`].filter(Boolean).join(" ");
}

function belowText(node) {
  return [node.kind === "LEAF" ? node.tag : null, node.remark?.replace("from the ", "")].filter(Boolean).join(" ");
}

/** How far a node reaches to its left and right at any step, so that stepping moves nothing. */
function reachOf(node) {
  const widest = (texts) => CHARACTER * texts.reduce((most, text) => Math.max(most, text?.length ?? 0), 0);
  const own = node.steps.map((step) => steps[step]);
  const value = 1.25 * widest([lastStep ? node.given : factsAt(node, 0).value, ...own.map((step) => step.value), factsAt(node, lastStep).value]);
  const centred = widest([edgeText(node), belowText(node)]) / 2;
  node.half = node.kind === "LEAF" ? Math.max(13, value / 2 + 4) : HALF;
  if (node.kind === "LEAF") return [Math.max(centred, node.half), Math.max(centred, node.half)];
  const window = widest(own.filter((step) => step.alpha).flatMap((step) => [`α=${step.alpha}`, `β=${step.beta}`]));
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
  for (const node of nodes) node.x = node.parent ? node.parent.x + node.offset : root.left;
  shown = { nodes, width: root.left + root.right, plies: nodes.at(-1).ply, level: shown.level };
  spaceLevels(shown.level);
}

function spaceLevels(level) {
  shown.level = level;
  for (const node of shown.nodes) node.y = node.ply * level;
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

/** The text of a tree that is drawn small: values and moves, as far as there is room, and those of earlier nodes first. */
function smallCaptions(nodes, step) {
  const [line, rows, texts] = [SMALL_TEXT / view.scale, new Map(), []];
  const [left, right] = [-view.x / view.scale, (svg.clientWidth - view.x) / view.scale];
  const write = (text, node, heights, style) => {
    if (!text || node.x < left || node.x > right) return;
    const half = (0.31 * text.length + 0.15) * line;
    const x = Math.min(Math.max(node.x, left + half), right - half);
    const y = heights.find((y) => (rows.get(y) ?? []).every((other) => Math.abs(other.x - x) >= other.half + half));
    if (y === undefined) return;
    rows.set(y, [...(rows.get(y) ?? []), { x, half }]);
    texts.push(element("text", { x, y, class: style, style: `font-size: ${line}px; stroke-width: ${line / 4}px` }, text));
  };
  const hasRoomAbove = shown.level - TALL > 2.2 * line;
  for (const node of nodes) {
    const [state, below] = [stateAt(node, step), node.y + TALL + line];
    const faint = state === "ahead" || state === "pruned" ? "faint" : "";
    write(factsAt(node, step).value, node, node.ply === shown.plies ? [below, below + line] : [below], faint || "dark");
    if (hasRoomAbove) write(edgeText(node), node, [node.y - 0.3 * line], node.movedFrom === null ? faint : "moved");
  }
  // The list of pruned leaves goes by these names.
  for (const node of nodes) {
    const below = node.y + TALL + line;
    if (node.kind === "LEAF" && stateAt(node, step) === "pruned") write(node.tag, node, [below + line, below + 2 * line], "faint");
  }
  return texts;
}

function ringPath({ x, y }, radius) {
  return `M${x} ${y + TALL / 2 - radius}a${radius} ${radius} 0 1 0 0.01 0z`;
}

/** `subjects` are the nodes that are talked about, the chosen one first, and `cause` has caused a cutoff. */
function paint(step, { subjects, cause }) {
  const margin = 200;
  const [left, right] = [-view.x / view.scale - margin, (svg.clientWidth - view.x) / view.scale + margin];
  const [top, bottom] = [-view.y / view.scale - margin, (svg.clientHeight - view.y) / view.scale + margin];
  const isFinished = lastStep > 0 && stateAt(shown.nodes[0], step) === "done";
  const [edges, shapes] = [new Map(), new Map()];
  const add = (paths, style, path) => paths.set(style, (paths.get(style) ?? "") + path);
  const pixel = 1 / view.scale;
  const [lastDrawn, inSight] = [new Map(), []];
  const hasText = view.scale >= SMALLEST_FOR_TEXT;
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
    if (parent) {
      const [from, to] = [{ x: parent.x, y: parent.y + TALL }, { x, y: y - (hasText && edgeText(node) ? 15 : 0) }];
      add(edges, `edge ${look}`, `M${from.x} ${from.y}L${to.x} ${to.y}`);
      if (hasText && state === "pruned" && parent.steps.length > 0) add(shapes, "cut", cutPath(from, to));
    }
    if (x < left || x > right) continue;
    add(shapes, `shape ${node.kind} ${look}`, shapePath(node));
    inSight.push(node);
  }
  const texts = hasText
    ? inSight.flatMap((node) => captions(node, step, stateAt(node, step)))
    : smallCaptions(new Set([...subjects, ...inSight]), step);
  const radius = Math.max(26, 7 * pixel);
  const rings = [["chosen", ringPath(subjects[0], radius)], ...(cause ? [["cause", ringPath(cause, 0.9 * radius)]] : [])];
  const paths = [...rings, ...edges, ...shapes].map(([style, d]) => element("path", { class: style, d }));
  const group = element("g", { transform: `translate(${view.x} ${view.y}) scale(${view.scale})` });
  group.append(...paths, ...texts);
  svg.replaceChildren(group);
}

/** The node at a point of the window, if one is near. */
function nodeAt(x, y) {
  const distance = (node) => Math.hypot(node.x * view.scale + view.x - x, (node.y + TALL / 2) * view.scale + view.y - y);
  const nearest = shown.nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best));
  return distance(nearest) < Math.max(22, 26 * view.scale) ? nearest : null;
}

