// The playground, built and served by its own command.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  LABELLED_TREE, LABELS, PHONE, SIDEWAYS, assertFitsWidth, assertInView, assertSteps, home, open, printedFigures, records, servePlayground,
  settled, shell, visit,
} from "./support.js";

servePlayground();

/** The command that a view shows, as a copy would have it, once it has `part` in it. */
function commandOf(page, view, part = "plyward") {
  return page.locator(`#${view}-command`, { hasText: part }).innerText();
}

/** Goes to other settings, as a link would. */
async function follow(page, view, settings) {
  const go = (hash) =>
    new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      location.hash = hash;
    });
  await page.evaluate(go, `#${view}?${new URLSearchParams(settings)}`);
  await settled(page);
}

async function assertTraceIsTheCommands(page, part) {
  const command = await commandOf(page, "trace", part);
  const [[record], printed] = [records(command), shell(command)];
  const frame = page.frameLocator("#viewer");
  await frame.locator("#counts", { hasText: "Step 0" }).waitFor();
  await assertSteps(frame, record);
  const { nodes, evaluations, pruned } = printedFigures(printed);
  assert.match(await frame.locator("h1").textContent(), new RegExp(`^Nodes: ${nodes}\\. Evaluations: ${evaluations}\\.`), command);
  assert.ok(printed.includes(await frame.locator("#sentence").textContent()), command);
  const listed = await frame.locator("#pruned button:not(.searched)").allTextContents();
  assert.deepEqual(listed.toSorted(), pruned.toSorted(), command);
}

/** The rows of the table of two orders, by their headings. */
async function countsOf(page) {
  const rows = await page.locator("#orders-counts tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return Object.fromEntries(rows.map(([name, ...cells]) => [name, cells]));
}

async function assertOrdersAreTheCommands(page, leaves) {
  const commands = await page.locator("#orders-result code").allInnerTexts();
  const printed = commands.map((command) => printedFigures(shell(command)));
  const alone = printed.map(({ pruned }, side) => printed[1 - side].pruned.filter((leaf) => !pruned.includes(leaf)));
  const figures = (of) => printed.map((it) => of(it).toLocaleString("en"));
  const expected = {
    Nodes: figures((it) => it.nodes),
    Evaluations: figures((it) => it.evaluations),
    ...(printed.some((it) => it.forOrdering) && { "More, for ordering": figures((it) => it.forOrdering) }),
    [`Leaves needed, of ${leaves}`]: figures((it) => leaves - it.pruned.length),
    "By this order only": alone.map((own) => own.join(", ") || "none"),
  };
  const { "… in re-searches": again = [0, 0], "… in shallower iterations": shallower = [0, 0], ...counts } = await countsOf(page);
  assert.deepEqual(counts, expected, commands.join("\n"));
  const parts = printed.map(({ pruned }, side) => leaves - pruned.length + Number(again[side]) + Number(shallower[side]));
  assert.deepEqual(parts, printed.map((it) => it.evaluations), commands.join("\n"));
}

const ESTIMATED = "[4:[3:[1,9],7:[7,2],5:[5,5]],6:[8:[8,0],2:[6,4]],1:[9:[3,3],0:[2,8]]]";
const nested = (levels) => `${"[".repeat(levels)}7${"]".repeat(levels)}`;
const COMMENTED = '[[3, 12, # was 1\n 1],\n [2, "two  spaces"=4], # the best\n [0, 9]]';
const WITH_CHANCE = "[?[1/4@[6,8],3/4@[7,9]],?[[0,9],[10,8]]]";

for (const settings of [
  {},
  { min: 1, strict: 1, order: "right-to-left", alpha: 1, beta: 20 },
  { tree: "[[inf,2.5],[-inf,4],[inf,inf]]" },
  { tree: LABELLED_TREE.slice(1, -1) },
  { tree: COMMENTED },
  { tree: nested(200), algorithm: "pvs", order: "table" },
  { tree: ESTIMATED, deepening: 1, alpha: 2.5 },
  { tree: "-3, 5, 6, 9", flat: 2, alpha: "−4", beta: "∞" },
  { tree: `[[1, ${" ".repeat(200000)} 2], [0, 3]]` },
  { tree: WITH_CHANCE, algorithm: "star2", order: "table", min: 1 },
  { tree: WITH_CHANCE, algorithm: "star1", utilities: "-5..10" },
  { tree: WITH_CHANCE, algorithm: "star2", utilities: "0..12", min: 1 },
]) {
  test(`the steps and counts are the command's: ${JSON.stringify(settings).slice(0, 150)}`, () => open("trace", settings, assertTraceIsTheCommands));
}

const ORDERS = ["none", "right-to-left", "pv", "table", "static", "killer", "history", "perfect", "worst"];
const ESTIMATED_CHANCE = "[7:?[1/4@6:[6,8],3/4@8:[7,9]],4:?[2:[0,9],9:[10,8]],6:?[5:[5,6],7:[9,3]]]";

for (const algorithm of ["minimax", "alphabeta", "pvs", "mtdf", "sss", "dual", "expectimax", "star1", "star2"]) {
  test(`every order of ${algorithm} prints the page's figures`, () =>
    open("trace", {}, async (page) => {
      const offered = (menu) => page.locator(`#${menu} option`).evaluateAll((options) => options.map((option) => option.value));
      assert.deepEqual([await offered("order"), (await offered("algorithm")).length], [ORDERS, 9]);
      const [tree, leaves] = /^(exp|star)/.test(algorithm) ? [ESTIMATED_CHANCE, 12] : [ESTIMATED, 14];
      const orders = ORDERS.filter((order) => algorithm !== "minimax" || order !== "table");
      for (const [place, order] of orders.entries()) {
        await follow(page, "trace", { tree, algorithm, order });
        await assertTraceIsTheCommands(page);
        await follow(page, "orders", { tree, algorithm, order, versus: orders.at(place - 2), deepening: 1, min: place % 2 });
        await assertOrdersAreTheCommands(page, leaves);
      }
    }));
}

test("two orders show the leaves that only one needed, and lead to their steps", () =>
  open("orders", {}, async (page) => {
    await settled(page);
    await assertOrdersAreTheCommands(page, 9);
    assert.equal(await page.textContent("#orders-verdict"), "“Best move first” saves 2 evaluations against “Left to right”: it prunes 2 more leaves.");
    assert.deepEqual(await page.locator("#orders-picture text.first:not(.small)").allTextContents(), ["#7=14", "#8=5"]);
    assert.deepEqual(await page.locator("#orders-picture text.pruned").allTextContents(), ["#5=4", "#6=6"]);
    await page.getByText("Step through “Best move first”").press("Enter");
    await assertTraceIsTheCommands(page, "--order perfect");
  }));

test("two orders show MAX's values, and labels as text", () =>
  open("orders", { tree: "[[1,-2],3.5,[[inf]]]", min: 1 }, async (page) => {
    await settled(page);
    assert.deepEqual(await page.locator("#orders-picture text:not(.small)").allTextContents(), ["#1=1", "#2=-2", "#3=3.5", "#4=∞"]);
    await follow(page, "orders", { tree: LABELLED_TREE.slice(1, -1) });
    assert.ok((await page.locator("#orders-picture text").allTextContents()).includes(`${LABELS[1]}=1`));
    assert.equal(await page.locator("img, b").count(), 0);
  }));

test("two orders name their leaves as the picture does, and their commands keep a tree's line breaks", () =>
  open("orders", { tree: COMMENTED, versus: "right-to-left" }, async (page) => {
    await settled(page);
    await assertOrdersAreTheCommands(page, 7);
    await follow(page, "orders", { tree: "[[3,12],[2,H=4,6]]", versus: "right-to-left" });
    assert.deepEqual((await countsOf(page))["By this order only"], ["none", "H, #5"]);
    assert.deepEqual(await page.locator("#orders-picture text.second:not(.small)").allTextContents(), ["H=4", "#5=6"]);
  }));

test("two orders tell re-searches from shallower iterations", () =>
  open("orders", { tree: "[[[1,2],[2,3]],[[4,5],[5,6]],[[7,8],[8,9]]]", algorithm: "pvs" }, async (page) => {
    await settled(page);
    assert.match(await page.textContent("#orders-verdict"), /spends \d+ fewer on re-searches\.$/);
    await follow(page, "orders", { tree: ESTIMATED, order: "pv" });
    assert.match(await page.textContent("#orders-verdict"), /(it|leaves and) spends \d+ fewer on shallower iterations\.$/);
  }));

test("a long list of the leaves that one order needed can be read in full", () =>
  open("orders", { tree: [...Array(256).keys()].join(" "), flat: 4, order: "worst" }, async (page) => {
    await settled(page);
    const names = (text) => text.match(/#\d+/g);
    await page.click("#orders-counts summary");
    const listed = names(await page.locator("#orders-counts td:has(details)").innerText());
    assert.deepEqual(listed, names((await page.locator("#orders-picture text.first").allTextContents()).join()));
  }));

for (const [way, undo] of Object.entries({
  "the button": (page) => page.click("#restore"),
  Undo: (page) => page.press("#tree", "Control+z"),
  Back: (page) => page.goBack().then(() => page.goBack()),
})) {
  test(`${way} brings back a typed tree that was generated over`, () =>
    open("trace", {}, async (page) => {
      await page.getByText("Generate a tree").click();
      await page.fill("#tree", "[4,[5,6]]");
      await page.click("#generate");
      const first = await commandOf(page, "trace", ":[");
      await page.fill("#generator [name=seed]", "2");
      await page.keyboard.press("Enter");
      await page.locator("#trace-command", { hasNotText: first }).waitFor();
      await undo(page);
      await commandOf(page, "trace", "[4,[5,6]]");
      await page.waitForSelector("#restore", { state: "hidden" });
    }));
}

test("a link holds the step, until the search is another", () =>
  open("trace", { step: 17 }, async (page) => {
    const reaches = (step) => page.frameLocator("#viewer").locator("#counts", { hasText: `Step ${step} ` }).waitFor();
    await reaches(17);
    await page.focus("#order");
    await page.keyboard.press("ArrowRight");
    await page.waitForURL(/#trace\?step=18$/);
    await page.keyboard.press("ArrowDown");
    await reaches(0);
    await page.waitForURL(/#trace\?order=right-to-left$/);
  }));

test("the tree is still in view after a visit to another tab", () =>
  open("trace", { step: 17 }, async (page) => {
    const chosen = page.frameLocator("#viewer").locator("#tree .chosen");
    await chosen.waitFor();
    for (const view of ["experiment", "trace"]) {
      await page.tap(`#${view}-link`);
      await settled(page);
    }
    await page.frameLocator("#viewer").locator("#counts", { hasText: "Step 17 " }).waitFor();
    for (const part of [chosen, page.frameLocator("#viewer").locator("#sentence")]) await assertInView(part);
  }, { viewport: PHONE }));

test("a link is followed even if the old view saves its address at that moment", () =>
  open("trace", {}, async (page) => {
    await settled(page);
    await page.evaluate(async () => {
      const { updateAddress } = await import("./address.js");
      location.hash = "#experiment";
      updateAddress();
    });
    await page.waitForSelector("#experiment-link[aria-current]");
    await page.waitForURL(/#experiment/);
  }));

for (const missing of ["worker.js", "playground.wasm"]) {
  for (const view of ["trace", "orders", "experiment", "connect4"]) {
    test(`${view} says so if ${missing} does not load`, () =>
      open(view, { second: 1 }, (page) => page.getByText(`The engine could not run: ${missing} did not load`).waitFor(), { missing }));
  }
}

test("the page says so if a script does not load", () =>
  open("trace", {}, (page) => page.getByText("The playground could not be loaded").waitFor(), { missing: "forms.js" }));

test("the address reproduces a generated tree and its settings", async () => {
  let address, command;
  await open("trace", {}, async (page) => {
    await page.getByText("Generate a tree").press("Enter");
    await page.press("#generate", "Enter");
    await commandOf(page, "trace", ":[");
    await page.selectOption("#order", "pv");
    [command, address] = [await commandOf(page, "trace", "--order pv"), page.url()];
  });
  const reopened = async (page) => {
    assert.equal(await commandOf(page, "trace"), command);
    await assertTraceIsTheCommands(page);
  };
  await visit(address, reopened, { home });
});

for (const [view, settings, field, message] of [
  ["trace", { tree: "[[1,2],[3" }, "tree", /column 8/],
  ["trace", { tree: "[".repeat(5000) }, "tree", /1,?000/],
  ["trace", { tree: nested(201) }, "tree", /200 levels/],
  ["trace", { tree: WITH_CHANCE }, "algorithm", /chance nodes/],
  ["trace", { tree: "3 5 6 9" }, "tree", /width of a flat list/],
  ["trace", { tree: WITH_CHANCE, algorithm: "star1", utilities: "0..9" }, "utilities", /from 0 to 10/],
  ["trace", { tree: WITH_CHANCE, algorithm: "star1", utilities: "9" }, "utilities", /two numbers/],
  ["trace", { utilities: "0..20" }, "utilities", /Star1/],
  ["trace", { algorithm: "minimax", order: "table" }, "algorithm", /cannot use a transposition table/],
  ["orders", { versus: "static" }, "versus", /estimate/],
  ["trace", { order: "pv" }, "order", /estimate/],
  ["trace", { alpha: "x" }, "alpha", /a number/],
  ["trace", { alpha: 5, beta: 5 }, "beta", /above α/],
  ["experiment", { width: 0 }, "width", /from 2 to 40/],
  ["experiment", { width: 40, depth: 20 }, "depth", /100 million/],
  ["experiment", { width: 10, depth: 8, trials: 21 }, "trials", /two billion/],
  ["connect4", { moves: "4444444" }, "moves", /full/],
]) {
  test(`bad input gets its message beside ${field}: ${message}`, () =>
    open(view, settings, async (page) => {
      assert.match(await page.textContent(`section:not([hidden]) .field:has([name=${field}][aria-invalid]) .fault`), message);
    }));
}

test("a message goes when its field is mended", () =>
  open("trace", { tree: "[1," }, async (page) => {
    await page.waitForSelector(".fault");
    await page.fill("#tree", "[1,2]");
    await assertTraceIsTheCommands(page);
    assert.equal(await page.locator(".fault").count(), 0);
  }));

test("the generator's message goes once its fields are right", () =>
  open("trace", { width: 11, depth: 6 }, async (page) => {
    await page.getByText("Generate a tree").click();
    await page.click("#generate");
    await page.locator(".fault", { hasText: "from 1 to 10" }).waitFor();
    await page.fill("#generator [name=width]", "10");
    await page.locator(".fault", { hasText: "over 10,000 leaves" }).waitFor();
    await page.fill("#generator [name=width]", "2");
    await page.waitForSelector("section:not([hidden], .busy, .stale)");
    assert.deepEqual([await page.locator(".fault").count(), await page.inputValue("#tree")], [0, "[[3,12,8],[2,4,6],[14,5,2]]"]);
  }));

test("the deepest tree that is allowed fits the browser's stack", () =>
  open("trace", { tree: nested(200), algorithm: "star2", order: "perfect" }, assertTraceIsTheCommands));

for (const settings of [{}, { width: 10, depth: 8, trials: 2 }, { width: 2, depth: 9, spread: 0, error: 0, seed: 0 }, { depth: 1 }]) {
  test(`the experiment's command prints the page's figures: ${JSON.stringify(settings)}`, () =>
    open("experiment", settings, async (page) => {
      const printed = shell(await commandOf(page, "experiment"));
      const rows = (pattern) => [...printed.matchAll(pattern)].map((match) => match.slice(1));
      const minimum = printed.match(/minimum is ([\d,]+)/)[1].replaceAll(",", "");
      const methods = rows(/^\([abc]\) \D+ ([\d.]+) +(\d+) /gm);
      assert.deepEqual(await page.locator("#bars output").allTextContents(), [minimum, ...methods.map(([mean]) => mean)]);
      assert.deepEqual(await page.locator("#iterations td").allTextContents(), rows(/^ +(\d+) +(\d+) +([\d.]+) +([\d.]+)$/gm).flat());
      assert.deepEqual(await page.locator("#reason, #verdict").allTextContents(), printed.trim().split("\n").slice(-2));
      assert.match(await page.textContent("#wins"), new RegExp(`on ${methods[2][1]} of .* ${printed.match(/([\d,]+) leaves/)[0]}`));
    }));
}

test("the command for one tree prints the page's figures too", () =>
  open("experiment", { trials: 1 }, async (page) => {
    const printed = shell(await commandOf(page, "experiment"));
    const totals = [...printed.matchAll(/^ +7 +\S+ +\S+ +(\S+) +(\S+)/gm)].map((row) => row.slice(1).map((it) => it.replaceAll(",", "")));
    assert.deepEqual(await page.locator("#bars output").allTextContents(), [totals[0][1], ...totals.map(([total]) => total)]);
    assert.deepEqual(await page.locator("#reason, #verdict").allTextContents(), printed.trim().split("\n").slice(-2));
  }));

test("the experiment's headline names the bar that it is about", () =>
  open("experiment", {}, async (page) => {
    await settled(page);
    const [, method] = (await page.textContent("#reason")).match(/^(.*) pays here/);
    const costs = (await page.locator("#bars output").allTextContents()).slice(1).map(Number);
    assert.equal(Number(await page.locator("#bars li", { hasText: method }).locator("output").textContent()), Math.min(...costs));
  }));

test("old results fade during a long experiment, which gives way to the next", () =>
  open("experiment", { width: 2, depth: 2, trials: 1000 }, async (page) => {
    await settled(page);
    await page.fill("#experiment-depth", "20");
    await page.getByText("Searching…").waitFor();
    await page.waitForFunction(() => getComputedStyle(document.getElementById("bars")).opacity < 0.5);
    await page.waitForURL(/depth=20/);
    await page.fill("#experiment-depth", "3");
    await commandOf(page, "experiment", "--depth 3 ");
  }));

test("the keys go to the view that is shown", () =>
  open("connect4", {}, async (page) => {
    await page.press("#trace-link", "Enter");
    const counts = page.frameLocator("#viewer").locator("#counts");
    await counts.filter({ hasText: "Step 0" }).waitFor();
    for (const step of [1, 2]) {
      await page.keyboard.press("ArrowRight");
      await counts.filter({ hasText: `Step ${step} ` }).waitFor();
    }
    await page.goBack();
    await page.waitForSelector("#columns [aria-disabled=false]");
    await page.keyboard.press("4");
    await page.waitForURL(/moves=4\d/);
  }));

test("typing is neither lost nor interrupted", () =>
  open("trace", {}, async (page) => {
    await page.fill("#tree", "[1,2,3]");
    await page.click("#connect4-link");
    await page.locator("[name=moves]").pressSequentially("4455", { delay: 400 });
    await page.keyboard.press("Enter");
    await page.waitForURL(/moves=4455$/);
    await page.click("#trace-link");
    await commandOf(page, "trace", "[1,2,3]");
  }));

for (const [view, parts] of Object.entries({
  trace: ["#tree", "#viewer"],
  orders: ["#tree", "#order-menus", "#orders-verdict", "#orders-counts"],
  experiment: ["#experiment-width", "#reason", "#verdict"],
  connect4: ["#status", "#columns"],
})) {
  const fits = async (page) => {
    await settled(page);
    for (const frame of page.frames()) await assertFitsWidth(frame);
    for (const part of parts) await assertInView(page.locator(part));
    if (view === "trace") await assertInView(page.frameLocator("#viewer").locator("#node-facts"));
  };
  test(`${view} fits a phone`, () => open(view, {}, fits, { viewport: PHONE }));
  test(`${view} fits a phone held sideways`, () => open(view, {}, fits, { viewport: SIDEWAYS }));
}
