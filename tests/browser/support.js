// Runs the command and Chromium. `.ci/browser` installs what these tests need, and runs them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 700 };
export const SIDEWAYS = { width: 844, height: 390 };
/** Labels that would be markup or code in one of the formats, and a tree that has them. */
export const LABELS = ["</script><img src=x>", '<b>&amp;"', "\\input{x}$%#_^~", "\\N --- café"];
export const LABELLED_TREE = `'[${LABELS.map((label, leaf) => `${JSON.stringify(label)}=${leaf % 2 ? leaf : `[${leaf}]`}`)}]'`;

export const scratch = mkdtempSync(join(tmpdir(), "plyward-"));
const PATH = join(REPOSITORY, "target", "debug") + delimiter + process.env.PATH;
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? shell("command -v chromium").trim();
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"];
  browser = await chromium.launch({ executablePath, args });
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/** What a line of the shell prints. It runs in the scratch folder, and can call `plyward`. */
export function shell(line) {
  const options = { cwd: scratch, env: { ...process.env, PATH }, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" };
  // A line may be too long for an argument.
  writeFileSync(join(scratch, "line.sh"), line);
  return execFileSync("sh", ["line.sh"], options);
}

export function records(command) {
  return shell(`${command} --format json`).trim().split("\n").map((line) => JSON.parse(line));
}

/**
 * Lends `use` a page at `address`. Fails on any console error, and on a request for anything outside `home`.
 * A phone has a touch screen. The file `missing` is not found.
 */
export async function visit(address, use, { viewport = DESKTOP, home = address.split("#")[0], missing } = {}) {
  const context = await browser.newContext({ viewport, hasTouch: viewport !== DESKTOP });
  context.setDefaultTimeout(20000);
  if (missing) await context.route(`**/${missing}`, (route) => route.fulfill({ status: 404 }));
  const [page, faults] = [await context.newPage(), []];
  context.on("console", (message) => ["error", "warning"].includes(message.type()) && !missing && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("request", (request) => request.url().startsWith(home) || faults.push(`loaded ${request.url()}`));
  try {
    await page.goto(address);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** The playground's address, once it is served. */
export let home;

/** Builds and serves the playground, by its own command, for the tests of one file. */
export function servePlayground() {
  let server;
  before(async () => {
    const words = ["examples/browser/serve.py", "--port", "0", "--out", join(scratch, "playground")];
    server = spawn("python3", words, { cwd: REPOSITORY, stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(server.stdout)) {
      if ((home = line.match(/http:\S+/)?.[0])) break;
    }
    assert.ok(home, "the playground did not build");
  });
  after(() => server.kill());
}

/** Lends `use` a view of the playground. */
export function open(view, settings, use, options) {
  return visit(`${home}#${view}?${new URLSearchParams(settings)}`, use, { home, ...options });
}

export const settled = (page) => page.waitForSelector("section:not([hidden], .busy)");

/** Presses Next through the viewer in `frame`, and holds every sentence and the last counts against the command's. */
export async function assertSteps(frame, { steps, nodes, evaluations }) {
  const sentences = await frame.locator("#forward").evaluate((next) => {
    const seen = [];
    while (next.ariaDisabled !== "true") {
      next.click();
      seen.push(document.getElementById("sentence").textContent);
    }
    return seen;
  });
  assert.deepEqual(sentences, steps.map((step) => step.text));
  const counts = (await frame.locator("#counts").textContent()).replaceAll(",", "").match(/\d+/g);
  assert.deepEqual(counts.map(Number), [steps.length, steps.length, nodes, evaluations]);
}

export async function assertFitsWidth(frame) {
  assert.ok(await frame.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}

/** Fails unless the first screen shows all of the element, which may lie in a frame or in a part that scrolls. */
export async function assertInView(locator) {
  // A tree is painted anew if the text round it has changed its room.
  await locator.page().evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const isInView = await locator.evaluate(async (element) => {
    const entry = await new Promise((resolve) => new IntersectionObserver(([first]) => resolve(first)).observe(element));
    const [seen, own] = [entry.intersectionRect, element.getBoundingClientRect()];
    const isCut = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
    return !isCut && Math.max(seen.left - own.left, seen.top - own.top, own.right - seen.right, own.bottom - seen.bottom) < 1;
  });
  assert.ok(isInView, `${locator} is not all in view`);
}

/** The counts and the pruned leaves that `plyward trace tree` has printed. */
export function printedFigures(printed) {
  const numbers = (pattern) => printed.match(pattern).slice(1).map((number = "0") => Number(number.replaceAll(",", "")));
  const [nodes, evaluations, forOrdering] = numbers(/; ([\d,]+) nodes?, ([\d,]+) evaluations?(?:, and ([\d,]+) for ordering)?\.$/m);
  const pruned = printed.match(/^Pruned leaves.*?: (.*)\.$/m)[1];
  return { nodes, evaluations, forOrdering, pruned: pruned === "none" ? [] : pruned.split(", ") };
}
