// @ts-check
// The playground's game of Connect Four.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, open, records, servePlayground, settled } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

servePlayground();

test("a result stays when the sides of the next game are chosen, and its four is marked", () =>
  open("connect4", { level: 1, moves: "454446454236355336", seed: 2 }, async (/** @type {Page} */ page) => {
    await page.getByText("The engine wins.").waitFor();
    await page.check("#engine-first");
    await page.selectOption("#level", "2");
    await settled(page);
    assert.equal(await page.textContent("#status"), "The engine wins.");
    assert.equal(await page.locator(".four.yellow").count(), 4);
    await page.tap("#restart");
    await page.getByText("Your move, with yellow").waitFor();
    await page.goBack();
    await page.getByText("The engine wins.").waitFor();
  }, { viewport: PHONE }));

test("a column's key plays after a level is chosen", () =>
  open("connect4", {}, async (/** @type {Page} */ page) => {
    await page.press("#level", "ArrowDown");
    await settled(page);
    await page.keyboard.press("3");
    await page.waitForURL(/level=5&moves=3\d$/);
  }));

test("Connect Four is played to its end by keyboard", () =>
  open("connect4", { level: 7 }, async (/** @type {Page} */ page) => {
    const status = () => page.locator("#status", { hasText: /Your move|win|draw/ }).innerText();
    while ((await status()).includes("Your move")) {
      const played = await page.inputValue("[name=moves]");
      await page.keyboard.press((await page.locator("#columns [aria-disabled=false]").first().innerText()).trim());
      await page.waitForFunction((count) => document.querySelectorAll(".red, .yellow").length > count, played.length);
    }
    assert.equal(await status(), "The engine wins.");
    const moves = await page.inputValue("[name=moves]");
    assert.ok(page.url().includes(`moves=${moves}`));
    assert.equal(records(`plyward search connect4 --position ${moves}`)[0].stop, "game_over");
  }));

test("the page answers while the engine thinks", () =>
  open("connect4", { level: 10, second: 1 }, async (/** @type {Page} */ page) => {
    await page.getByText("The engine is thinking").waitFor();
    const frames = await page.evaluate(async () => {
      let count = 0;
      for (; document.getElementById("status")?.textContent.includes("thinking"); count++) await new Promise(requestAnimationFrame);
      return count;
    });
    assert.ok(frames > 1);
    assert.match(await page.innerText("#status"), /The engine played column \d/);
  }));

test("two quick clicks play one stone", () =>
  open("connect4", { level: 1 }, async (/** @type {Page} */ page) => {
    await page.getByText("Your move").waitFor();
    await page.evaluate(async () => {
      const column = /** @type {HTMLElement} */ (document.querySelector("#columns button"));
      column.click();
      await new Promise((resolve) => setTimeout(resolve, 300));
      column.click();
    });
    await page.getByText("The engine played").waitFor();
    assert.match(await page.inputValue("[name=moves]"), /^1\d$/);
  }));

test("the message about Connect Four's moves goes while they are corrected", () =>
  open("connect4", { moves: "4444444" }, async (/** @type {Page} */ page) => {
    await page.waitForSelector(".fault");
    await page.fill("[name=moves]", "4444");
    await page.waitForSelector(".fault", { state: "detached" });
    assert.equal(await page.locator(".red, .yellow").count(), 4);
  }));
