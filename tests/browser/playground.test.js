// The playground, built and served by its own command.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { LABELLED_TREE, PHONE, REPOSITORY, assertFitsWidth, assertSteps, records, visit } from "./support.js";

let server, home;

before(async () => {
  server = spawn("python3", ["examples/browser/serve.py", "--port", "0"], { cwd: REPOSITORY, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    if ((home = line.match(/http:\S+/)?.[0])) break;
  }
  assert.ok(home, "the playground did not build");
});

after(() => server.kill());

function open(view, settings, use, options) {
  return visit(`${home}#${view}?${new URLSearchParams(settings)}`, use, { home, ...options });
}

/** The command that a view shows, once it has `part` in it. */
function commandOf(page, view, part = "plyward") {
  return page.locator(`#${view}-command`, { hasText: part }).textContent();
}

async function assertTraceIsTheCommands(page, part) {
  const [record] = records(await commandOf(page, "trace", part));
  const frame = page.frameLocator("#viewer");
  await frame.locator("#counts", { hasText: "Step 0" }).waitFor();
  await assertSteps(frame, record);
}

const ESTIMATED = "[4:[3:[1,9],7:[7,2],5:[5,5]],6:[8:[8,0],2:[6,4]],1:[9:[3,3],0:[2,8]]]";
const nested = (levels) => `${"[".repeat(levels)}7${"]".repeat(levels)}`;
const WITH_CHANCE = "[?[1/4@[6,8],3/4@[7,9]],?[[0,9],[10,8]]]";

for (const settings of [
  {},
  { min: 1, strict: 1, order: "right-to-left", alpha: 1, beta: 20 },
  { tree: "[[inf,2.5],[-inf,4],[inf,inf]]" },
  { tree: LABELLED_TREE.slice(1, -1) },
  { tree: nested(200), algorithm: "pvs", order: "table" },
  { tree: ESTIMATED, deepening: 1, alpha: 2.5 },
  ...["minimax", "pvs", "mtdf", "sss", "dual"].map((algorithm) => ({ tree: ESTIMATED, algorithm })),
  ...["pv", "table", "static", "killer", "history", "perfect", "worst"].map((order) => ({ tree: ESTIMATED, order })),
  ...["expectimax", "star1", "star2"].map((algorithm) => ({ tree: WITH_CHANCE, algorithm })),
  { tree: WITH_CHANCE, algorithm: "star2", order: "table", min: 1 },
]) {
  test(`the steps and counts are the command's: ${JSON.stringify(settings)}`, () => open("trace", settings, assertTraceIsTheCommands));
}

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
  ["trace", { order: "pv" }, "order", /estimate/],
  ["trace", { alpha: "x" }, "alpha", /a number/],
  ["trace", { alpha: 5, beta: 5 }, "beta", /above α/],
  ["experiment", { width: 0 }, "width", /from 2 to 40/],
  ["experiment", { width: 40, depth: 20 }, "depth", /two billion/],
  ["connect4", { moves: "4444444" }, "moves", /full/],
]) {
  test(`bad input gets its message beside ${field}: ${message}`, () =>
    open(view, settings, async (page) => {
      assert.match(await page.textContent(`#${view}-form .field:has([name=${field}][aria-invalid]) .fault`), message);
    }));
}

test("a message goes when its field is mended", () =>
  open("trace", { tree: "[1," }, async (page) => {
    await page.waitForSelector(".fault");
    await page.fill("#tree", "[1,2]");
    await assertTraceIsTheCommands(page);
    assert.equal(await page.locator(".fault").count(), 0);
  }));

test("the deepest tree that is allowed fits the browser's stack", () =>
  open("trace", { tree: nested(200), algorithm: "star2", order: "perfect" }, assertTraceIsTheCommands));

test("the experiment's means are the command's", () =>
  open("experiment", { width: 4, depth: 5, spread: 60, error: 40, trials: 5, seed: 3 }, async (page) => {
    const trials = records(await commandOf(page, "experiment"));
    const mean = (method) => trials.reduce((sum, trial) => sum + trial[method].evaluations, 0) / trials.length;
    const shown = (await page.locator("#bars output").allTextContents()).map((text) => Number(text.replaceAll(",", "")));
    assert.deepEqual(shown, [4 ** 3 + 4 ** 2 - 1, ...["alphabeta", "deepening", "deepening_pv"].map(mean)]);
  }));

test("a long experiment gives way to the next", () =>
  open("experiment", { width: 2, depth: 20, trials: 1000 }, async (page) => {
    await page.getByText("Searching…").waitFor();
    await page.fill("#experiment-depth", "3");
    assert.match(await commandOf(page, "experiment"), /--depth 3 /);
  }));

test("Connect Four is played to its end by keyboard", () =>
  open("connect4", { level: 7 }, async (page) => {
    const status = () => page.locator("#status", { hasText: /Your move|win|draw/ }).textContent();
    while ((await status()).includes("Your move")) {
      const played = await page.inputValue("[name=moves]");
      await page.keyboard.press((await page.locator("#columns [aria-disabled=false]").first().textContent()).trim());
      await page.waitForFunction((count) => document.querySelectorAll(".red, .yellow").length > count, played.length);
    }
    assert.equal(await status(), "The engine wins.");
    const moves = await page.inputValue("[name=moves]");
    assert.ok(page.url().includes(`moves=${moves}`));
    assert.equal(records(`plyward search connect4 --position ${moves}`)[0].stop, "game_over");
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

test("the page answers while the engine thinks", () =>
  open("connect4", { level: 10, second: 1 }, async (page) => {
    await page.getByText("The engine is thinking").waitFor();
    const frames = await page.evaluate(async () => {
      let count = 0;
      for (; document.getElementById("status").textContent.includes("thinking"); count++) await new Promise(requestAnimationFrame);
      return count;
    });
    assert.ok(frames > 1);
    assert.match(await page.textContent("#status"), /The engine played column \d/);
  }));

for (const [view, ready] of [["trace", "#trace-command"], ["experiment", "#experiment-command"], ["connect4", "#status"]]) {
  const fits = async (page) => {
    await page.waitForSelector(`${ready}:not(:empty)`);
    for (const frame of page.frames()) await assertFitsWidth(frame);
  };
  test(`${view} fits a phone`, () => open(view, {}, fits, { viewport: PHONE }));
}
