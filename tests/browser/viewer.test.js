// The page that `plyward trace --html` writes.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { DESKTOP, LABELLED_TREE, LABELS, PHONE, SIDEWAYS, assertFitsWidth, assertInView, assertSteps, records, scratch, visit } from "./support.js";

const TEXTBOOK = "tree --position '[[3,12,8],[2,4,6],[14,5,2]]'";

/** Lends `use` the page of a trace, and the command's record of it. */
function trace(flags, use, options) {
  const [record] = records(`plyward trace ${flags} --html page.html`);
  return visit(pathToFileURL(join(scratch, "page.html")).href, (page) => use(page, record), options);
}

const stepOf = async (page) => Number(await page.inputValue("#slider"));
const textsOf = (page) => page.locator("#tree text").allTextContents();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

for (const flags of [
  TEXTBOOK,
  `${TEXTBOOK} --root min --order right-to-left --strict --alpha 1 --beta 20`,
  `${TEXTBOOK} --algorithm sss`,
  "tree --position '[?[1/4@[6,8],3/4@[7,9]],?[[0,9],[10,8]]]' --algorithm star2",
  "synthetic --width 3 --depth 4 --algorithm mtdf --order table",
  "tictactoe --position XO..X...O",
  "chess --position 'e4 d5' --depth 1",
  "connect4 --depth 4 --max-nodes 20",
]) {
  test(`the steps and counts are the command's: ${flags}`, () => trace(flags, assertSteps));
}

test("the keys step, play, zoom and fold", () =>
  trace(TEXTBOOK, async (page, { steps }) => {
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal(await page.textContent("#sentence"), steps[1].text);
    await press(page, "ArrowDown");
    assert.equal(await page.textContent("#sentence"), "MAX learns that move 1 is worth 3.");
    await press(page, "End");
    assert.equal(await stepOf(page), steps.length);

    const width = async () => (await page.locator("#tree g").boundingBox()).width;
    const fitted = await width();
    await press(page, "-");
    assert.ok((await width()) < 0.8 * fitted);
    await press(page, "0", "Shift+ArrowDown", "f");
    assert.ok((await textsOf(page)).includes("3 more") && !(await textsOf(page)).includes("12"));
    await press(page, "f");
    assert.ok((await textsOf(page)).includes("12"));

    await press(page, "Home", " ");
    await page.waitForFunction(() => document.getElementById("slider").value >= 2);
    await press(page, " ");
    assert.equal(await page.textContent("#play"), "Play");
  }));

test("the Tab key reaches every control", () =>
  trace("synthetic --width 3 --depth 3 --seed 2 --order pv", async (page) => {
    const controls = await page.locator(":is(button, input, select, summary, #tree):visible").all();
    for (const control of controls) {
      await press(page, "Tab");
      assert.ok(await control.evaluate((it) => it === document.activeElement));
    }
    assert.equal(controls.length, 18);
  }));

test("a pass shows what PV reordering moved", () =>
  trace("synthetic --width 3 --depth 3 --seed 2 --order pv", async (page) => {
    await press(page, "PageDown");
    assert.equal(await page.textContent("#moved"), "Moved forward in this pass: move 2 at the root, from 2nd.");
    assert.ok((await textsOf(page)).includes("2 (was 2nd)"));
  }));

test("a node shows its board, on a phone too", () =>
  trace(
    "tictactoe --position XO..X...O",
    async (page) => {
      await press(page, "ArrowRight", "ArrowRight");
      assert.match(await page.textContent("#board"), /^ X \| O \| X\s/);
      await assertFitsWidth(page);
    },
    { viewport: PHONE },
  ));

test("an exercise gives nothing away", () =>
  trace(`${TEXTBOOK} --exercise`, async (page) => {
    assert.deepEqual(await textsOf(page), "#1 3 #2 12 #3 8 #4 2 #5 4 #6 6 #7 14 #8 5 #9 2".split(" "));
    assert.ok(!(await page.content()).includes("Cutoff:") && (await page.locator("#forward").isHidden()));
  }));

test("a step in a large trace paints only what is in sight", () =>
  trace("synthetic", async (page, { steps, nodes }) => {
    assert.ok(nodes > 5000);
    await page.uncheck("#focus");
    await page.fill("#slider", "10000");
    await press(page, "ArrowRight");
    assert.equal(await page.textContent("#sentence"), steps[10000].text);
    assert.ok((await page.locator("#tree *").count()) < 500);
  }));

test("labels stay text", () =>
  trace(`tree --position ${LABELLED_TREE}`, async (page, record) => {
    await assertSteps(page, record);
    await press(page, "0");
    const texts = await textsOf(page);
    assert.deepEqual(LABELS.filter((label) => texts.includes(label)), LABELS);
    assert.equal(await page.locator("img, b").count(), 0);
  }));

/** Where the tree shows this text. */
const leaf = (page, text) => page.locator("#tree text.value").getByText(text, { exact: true });
const pressAt = async (page, locator, device) => {
  const { x, y, width, height } = await locator.boundingBox();
  await (device === "touch" ? page.touchscreen.tap(x + width / 2, y + height / 2) : page.mouse.click(x + width / 2, y + height / 2));
};

for (const device of ["mouse", "touch", "keyboard"]) {
  const operate = (page, id) => (device === "keyboard" ? page.press(id, "Enter") : pressAt(page, page.locator(id), device));
  const use = async (page, { steps }) => {
    await operate(page, "#cutoff");
    const cutoff = steps.findIndex((step) => step.event === "cutoff") + 1;
    assert.equal(await stepOf(page), cutoff);
    await operate(page, "#leave");
    assert.equal(await page.textContent("#sentence"), "MAX learns that move 2 is worth at most 2, which is not above α = 3.");
    await operate(page, "#last");
    if (device === "keyboard") await page.getByRole("button", { name: "#6", exact: true }).press("Enter");
    else await pressAt(page, leaf(page, "6"), device);
    assert.equal(
      await page.textContent("#why"),
      `Pruned at step ${cutoff}, because of move 1 after 2. ${steps[cutoff - 1].text} That α comes from move 1 at the root.`,
    );
    await assertInView(page.locator("#why"));
    await operate(page, "#to-cutoff");
    assert.equal(await stepOf(page), cutoff);
  };
  test(`a pruned leaf says why, and leads to its cutoff, by ${device}`, () => trace(TEXTBOOK, use, { viewport: device === "touch" ? PHONE : DESKTOP }));
}

test("a pruned move of a game says why", () =>
  trace("connect4 --position 4453 --depth 5", async (page) => {
    await press(page, "c");
    await page.click("#pruned button");
    assert.match(await page.textContent("#why"), /^Pruned at step \d+, because of move \d after [\d ]+\. Cutoff: .* That β comes from move/);
  }));

for (const viewport of [DESKTOP, PHONE, SIDEWAYS]) {
  for (const flags of ["kalah", "checkers", "othello --depth 3", "connect4 --position 4453 --depth 5", "synthetic --width 4 --depth 5"]) {
    const use = async (page) => {
      for (const key of ["c", "c", "ArrowRight", "End"]) {
        await press(page, key);
        for (const part of await page.locator("#sentence, #legend, #node-name, #board:not(:empty), #tree .chosen, #tree .cause").all()) await assertInView(part);
      }
    };
    test(`a step is in view with its node and board at width ${viewport.width}: ${flags}`, () => trace(flags, use, { viewport }));
  }
}

test("a phone shows the move that has moved, and text on a fitted tree", () =>
  trace(
    "synthetic --width 3 --depth 3 --seed 2 --order pv",
    async (page) => {
      await press(page, "PageDown", "ArrowRight");
      assert.match(await page.textContent("#sentence"), /was 2nd/);
      await assertInView(page.locator("#tree text.moved").first());
      await press(page, "End", "0");
      assert.ok((await textsOf(page)).length > 20);
    },
    { viewport: PHONE },
  ));

test("a link holds the step", () =>
  trace(TEXTBOOK, async (page, { steps }) => {
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
    await page.waitForURL(/#step=3$/);
    await page.reload();
    assert.equal(await page.textContent("#sentence"), steps[2].text);
  }));

test("an arrow key steps after a menu was used", () =>
  trace(TEXTBOOK, async (page) => {
    await page.focus("#speed");
    await press(page, "ArrowDown", "ArrowRight");
    assert.deepEqual([await page.inputValue("#speed"), await stepOf(page)], ["150", 1]);
  }));

test("a finished game shows its board and its result", () =>
  trace("tictactoe --position XXXOO....", async (page) => {
    assert.match(await page.textContent("#sentence"), /MIN has won/);
    assert.match(await page.textContent("#board"), /X \| X \| X/);
  }));

const listedOf = (page) => page.locator("#pruned button").allTextContents();

for (const viewport of [DESKTOP, PHONE]) {
  const use = async (page) => {
    await press(page, "End");
    assert.deepEqual(await listedOf(page), ["#6", "#3", "#4"]);
    const grey = await page.locator("#tree text.faint", { hasText: "#" }).allTextContents();
    assert.deepEqual(grey, ["#6", "#3", "#4"]);
  };
  test(`the pruned leaves are listed by the numbers in the picture at width ${viewport.width}`, () =>
    trace("synthetic --width 2 --depth 3 --seed 3 --spread 12 --error 5 --order pv", use, { viewport }));
}

test("the list of pruned moves is that of the pass in view", () =>
  trace("connect4 --depth 5 --algorithm mtdf", async (page, { steps }) => {
    const pruning = [...steps.entries()].filter(([, step]) => step.event === "cutoff" && step.pruned.length > 0);
    for (let pass = 1; pass <= steps.at(-1).pass; pass++) {
      const [index, { path, pruned }] = pruning.find(([, step]) => step.pass === pass) ?? [0, {}];
      if (!pruned) continue;
      await page.fill("#slider", String(index + 1));
      assert.deepEqual(await listedOf(page), pruned.map((move) => [...path, move].join(" ")), `pass ${pass}`);
    }
    await page.fill("#slider", "3948");
    assert.match(await page.textContent("#pruned-count"), /^Pruned moves in this pass/);
    assert.ok((await page.locator("#pruned .searched").count()) > 0 && (await page.isVisible("#searched-too")));
  }));

test("a tree that is cut short does not claim that nothing is pruned", () =>
  trace("connect4 --depth 4 --max-nodes 20", async (page) => {
    await press(page, "End");
    assert.equal(await page.textContent("#pruned-count"), "Nothing is pruned so far in the levels shown.");
  }));

test("a long list of pruned leaves can be read in full", () =>
  trace("synthetic --width 4 --depth 4", async (page, { pruned_leaves: pruned }) => {
    await press(page, "End");
    assert.ok((await listedOf(page)).length < pruned.length);
    await page.getByLabel("List them all").check();
    assert.deepEqual(await listedOf(page), pruned.map((leaf) => `#${leaf}`));
    await page.locator("#pruned button").first().click();
    assert.ok((await textsOf(page)).includes(`#${pruned[0]}`));
  }));
