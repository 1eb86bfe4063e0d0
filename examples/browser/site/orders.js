// @ts-check
// One tree searched in two orders: their counts, and the leaves that only one of them needed.

import { commandFor } from "./command.js";
import { Engine } from "./engine.js";
import { accept, addressOf, values } from "./forms.js";
import { SIDES, drawBoth, leafNames } from "./mirror.js";

/** @typedef {import("./mirror.js").Comparison} Comparison */

const engine = new Engine();
/** A list of leaves names so many, and folds the rest away. */
const MOST_LISTED = 30;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const menus = /** @type {HTMLSelectElement[]} */ ([find("#order"), find("#versus")]);
/** @type {(number: number, one: string, many?: string) => string} */
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @type {Comparison | null} */
let shown = null;

/**
 * The leaves that each search needed, by their places among the tree's leaves.
 * @param {Comparison} comparison
 */
function neededLeaves({ tree, searches }) {
  return searches.map(({ turns }) => {
    const ofLeaves = turns.filter((_, node) => tree[node].kind === "LEAF");
    return new Set(ofLeaves.flatMap((turn, place) => (turn === null ? [] : [place])));
  });
}

/** @param {string[]} leaves */
function listOf(leaves) {
  const list = document.createDocumentFragment();
  list.append(leaves.slice(0, MOST_LISTED).join(", ") || "none");
  if (leaves.length > MOST_LISTED) {
    const textContent = `and ${(leaves.length - MOST_LISTED).toLocaleString("en")} more`;
    const rest = list.appendChild(document.createElement("details"));
    rest.append(Object.assign(document.createElement("summary"), { textContent }), leaves.slice(MOST_LISTED).join(", "));
  }
  return list;
}

/**
 * Which order is cheaper, and where the difference lies.
 * @param {Comparison} comparison
 * @param {string[]} names
 * @param {Set<number>[]} needed
 */
function verdictOf({ searches }, names, needed) {
  const costs = searches.map((search) => search.evaluations + search.orderingEvaluations);
  if (costs[0] === costs[1]) return `Both orders cost ${count(costs[0], "evaluation")}.`;
  const [less, more] = costs[0] < costs[1] ? [0, 1] : [1, 0];
  const [saved, spared] = [costs[more] - costs[less], needed[more].size - needed[less].size];
  /** @type {(number: number) => string} */
  const fewer = (number) => `${Math.abs(number).toLocaleString("en")} ${number > 0 ? "fewer" : "more"}`;
  /** @type {(part: "forDeepening" | "forReSearches" | "orderingEvaluations", name: string) => string | 0} */
  const spends = (part, name) => {
    const difference = searches[more][part] - searches[less][part];
    return difference && `spends ${fewer(difference)} on ${name}`;
  };
  const reasons = [
    spared && `prunes ${fewer(-spared)} ${Math.abs(spared) > 1 ? "leaves" : "leaf"}`,
    spends("forReSearches", "re-searches"),
    spends("forDeepening", "shallower iterations"),
    spends("orderingEvaluations", "ordering"),
  ];
  const why = new Intl.ListFormat("en").format(reasons.flatMap((reason) => reason || []));
  return `“${names[less]}” saves ${count(saved, "evaluation")} against “${names[more]}”: it ${why}.`;
}

/** @type {(name: string, cells: (number | Node)[]) => HTMLTableRowElement} */
function row(name, cells) {
  const made = document.createElement("tr");
  made.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
  for (const cell of cells) made.insertCell().append(typeof cell === "number" ? cell.toLocaleString("en") : cell);
  return made;
}

/**
 * @param {Comparison} comparison
 * @param {string[]} names
 */
function showCounts(comparison, names) {
  const [{ tree, searches }, needed] = [comparison, neededLeaves(comparison)];
  const alone = needed.map((own, side) => [...own].filter((leaf) => !needed[1 - side].has(leaf)));
  const leaves = leafNames(tree);
  /** @type {(name: string, cells: number[]) => HTMLTableRowElement[]} */
  const unlessZero = (name, cells) => (cells.some(Boolean) ? [row(name, cells)] : []);
  find("#orders-verdict").textContent = verdictOf(comparison, names, needed);
  find("#orders-counts tbody").replaceChildren(
    row("Nodes", searches.map((search) => search.nodes)),
    row("Evaluations", searches.map((search) => search.evaluations)),
    ...unlessZero("… in re-searches", searches.map((search) => search.forReSearches)),
    ...unlessZero("… in shallower iterations", searches.map((search) => search.forDeepening)),
    ...unlessZero("More, for ordering", searches.map((search) => search.orderingEvaluations)),
    row(`Leaves needed, of ${leaves.length.toLocaleString("en")}`, needed.map((own) => own.size)),
    row("By this order only", alone.map((own) => listOf(own.map((leaf) => leaves[leaf])))),
  );
  const knowing = names.filter((_, side) => searches[side].usedOracle).map((name) => `“${name}” is told the true values, at no cost.`);
  find("#orders-note").textContent = [...new Set(knowing)].join(" ");
}

/** @param {HTMLFormElement} form */
export async function orders(form) {
  const settings = values(form);
  const answer = await engine.ask({ task: "orders", ...settings });
  if (!accept(form, answer)) return;
  const names = menus.map((menu) => menu.selectedOptions[0].text);
  for (const [side, style] of SIDES.entries()) {
    const order = menus[side].value;
    find(`#orders-counts .${style}`).textContent = names[side];
    find(`.command.${style} code`).textContent = commandFor({ ...settings, order });
    const href = addressOf("trace", form, { order, versus: menus[1 - side].value, step: "" });
    Object.assign(find(`.command.${style} a`), { href, textContent: `Step through “${names[side]}”` });
  }
  showCounts((shown = answer), names);
  drawBoth(find("#orders-picture"), answer);
}

for (const { text, value } of menus[0].options) menus[1].add(new Option(text, value, value === "perfect", value === "perfect"));
addEventListener("resize", () => shown && drawBoth(find("#orders-picture"), shown));
