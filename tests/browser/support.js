// Runs the command and Chromium. `.ci/browser` installs what these tests need, and runs them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 700 };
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
  return execFileSync("sh", ["-c", line], options);
}

export function records(command) {
  return shell(`${command} --format json`).trim().split("\n").map((line) => JSON.parse(line));
}

/** Lends `use` a page at `address`. Fails on any console error, and on a request for anything outside `home`. */
export async function visit(address, use, { viewport = DESKTOP, home = address } = {}) {
  const context = await browser.newContext({ viewport });
  const [page, faults] = [await context.newPage(), []];
  context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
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
