// The pictures of a trace, read by the programs that they are for.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { LABELLED_TREE, LABELS, scratch, shell, visit } from "./support.js";

/** The text of the one page that LaTeX makes of a file. */
function typeset(name) {
  shell(`pdflatex -interaction=batchmode -halt-on-error -no-shell-escape ${name}.tex`);
  assert.match(shell(`pdfinfo ${name}.pdf`), /^Pages: +1$/m);
  return shell(`pdftotext -raw ${name}.pdf -`).normalize();
}

function assertHasLabels(name) {
  return visit(pathToFileURL(join(scratch, name)).href, async (page) => {
    // Graphviz writes every second space as a non-breaking one.
    const texts = (await page.locator("text").allTextContents()).map((text) => text.replaceAll("\u00a0", " "));
    assert.deepEqual(LABELS.filter((label) => texts.includes(label)), LABELS);
  });
}

test("labels stay text in SVG and DOT", async () => {
  shell(`plyward trace tree --position ${LABELLED_TREE} --svg own.svg --dot tree.dot && dot -Tsvg tree.dot -o graphviz.svg`);
  await assertHasLabels("own.svg");
  await assertHasLabels("graphviz.svg");
});

test("labels stay text in TikZ", () => {
  shell(`plyward trace tree --position ${LABELLED_TREE} --tikz labels.tex`);
  const text = typeset("labels");
  for (const label of [...LABELS.slice(0, 3), "\\N --- caf"]) assert.ok(text.includes(label), `${label} is not in ${text}`);
});

for (const flags of [
  "tree --position '[\"木\"=[inf,3],[-inf,2.5]]' --root min",
  "tree --position '[?[1/4@[6,8],3/4@[7,9]],?[[0,9],[10,8]]]' --exercise",
  "synthetic --width 3 --depth 3 --order pv",
  "tictactoe --position XO..X...O",
  "othello --depth 2",
]) {
  test(`TikZ compiles by itself: ${flags}`, () => {
    shell(`plyward trace ${flags} --tikz alone.tex`);
    assert.match(typeset("alone"), /is MAX (\(X\) )?and/);
  });
}

test("TikZ compiles inside a document", () => {
  shell("plyward trace tree --position '[[3,12],[2,4]]' --tikz part.tex");
  const body = "Before. \\input{part} \\resizebox{5cm}{!}{\\input{part}} After.";
  writeFileSync(join(scratch, "sheet.tex"), `\\documentclass{article}\\usepackage{tikz}\\begin{document}${body}\\end{document}`);
  assert.match(typeset("sheet"), /Before.*is MAX and.*is MAX and.*After/s);
});
