// @ts-check
// Which part of the tree is in sight, and how large.

/** @typedef {{ x: number, y: number, reach: [number, number] }} Placed A node that is laid out. */

/** While it follows the search, the tree is no smaller than this unless a step needs the room. */
const READABLE_SCALE = 0.8;
/** Before and after the search, the whole tree is shown if it fits at this scale. */
const OVERVIEW_SCALE = 0.25;
/** The room in the window above the root, and at each side. */
const [TOP, SIDE] = [24, 12];
/** The height of the lowest level, with the text below it; in the window it takes at least as much. */
const FOOT = TALL + 16;

/** A point of the tree times `scale`, plus `x` and `y`, is in the window. */
const view = { x: 0, y: TOP, scale: 1 };

/** The scale at which the whole tree is in sight. Levels move closer before it falls below 1. */
function fittingScale() {
  /** @param {number} level */
  const byHeight = (level) => (svg.clientHeight - TOP - FOOT / 2) / (shown.plies * level + FOOT);
  const byWidth = (svg.clientWidth - 2 * SIDE) / shown.width;
  return Math.min(1.4, byWidth, Math.max(byHeight(LEVEL), Math.min(1, byHeight(CLOSEST_LEVEL))));
}

/**
 * Sets the scale, and spaces the levels so that the leaves are in sight if they can be.
 * @param {number} scale
 */
function setScale(scale) {
  view.scale = scale;
  const room = ((svg.clientHeight - TOP - FOOT / 2) / scale - FOOT) / Math.max(1, shown.plies);
  // A wide tree needs steeper edges, or they would run together.
  const most = (LEVEL + Math.min(shown.width / 100, 60)) / Math.min(1, scale / READABLE_SCALE);
  spaceLevels(Math.max(CLOSEST_LEVEL, Math.min(room, most)));
}

/** @param {number} scale */
function centre(scale) {
  setScale(scale);
  view.x = (svg.clientWidth - shown.width * scale) / 2;
  view.y = TOP;
}

/**
 * Zooms by `factor`, keeping this point of the window where it is.
 * @param {number} factor
 * @param {number} x
 * @param {number} y
 */
function zoomAt(factor, x, y) {
  const scale = Math.min(4, Math.max(view.scale * factor, fittingScale() / 2));
  const change = scale / view.scale;
  Object.assign(view, { scale, x: x - (x - view.x) * change, y: y - (y - view.y) * change });
}

/** Leaves no empty band on one side while the tree runs out of the window on the other. */
function fillWindow() {
  const spareWidth = svg.clientWidth - shown.width * view.scale;
  view.x = spareWidth >= 2 * SIDE ? spareWidth / 2 : Math.min(SIDE, Math.max(view.x, spareWidth - SIDE));
  const spareHeight = svg.clientHeight - FOOT / 2 - (shown.plies * shown.level + FOOT) * view.scale;
  view.y = Math.min(TOP, Math.max(view.y, spareHeight));
}

/**
 * Moves the view as little as brings a node into sight.
 * @param {Placed} node
 */
function reveal(node) {
  /** @type {(place: number, least: number, most: number) => number} */
  const into = (place, least, most) => Math.min(Math.max(place, least), most) - place;
  const { x, y } = inWindow(node);
  const [left, right] = node.reach.map((reach) => Math.min(reach * view.scale + SIDE, svg.clientWidth / 3));
  view.x += into(x, left, svg.clientWidth - right);
  view.y += into(y, TOP, svg.clientHeight - FOOT / 2 - FOOT * view.scale);
}

/** @param {Placed} node */
function inWindow(node) {
  return { x: node.x * view.scale + view.x, y: node.y * view.scale + view.y };
}

/**
 * Moves the view so that a node is at this point of the window.
 * @param {Placed} node
 * @param {{ x: number, y: number }} point
 */
function pin(node, point) {
  view.x = point.x - node.x * view.scale;
  view.y = point.y - node.y * view.scale;
}

/**
 * The scale at which to show the tree if the reader has not chosen one.
 * @param {Placed[]} needed The nodes that must be in sight together.
 * @param {boolean} isOverview Whether no single node is talked about.
 */
function suitableScale(needed, isOverview) {
  const whole = fittingScale();
  if (whole >= (isOverview ? OVERVIEW_SCALE : READABLE_SCALE)) return whole;
  const left = Math.min(...needed.map((node) => node.x - node.reach[0]));
  const right = Math.max(...needed.map((node) => node.x + node.reach[1]));
  return Math.min(READABLE_SCALE, (svg.clientWidth - 2 * SIDE) / (right - left));
}
