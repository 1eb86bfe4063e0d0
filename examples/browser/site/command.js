// @ts-check
// The command that searches a tree as the form says.

/** A system takes only so long an argument, so a longer tree goes through a pipe. */
const LONGEST_ARGUMENT = 30000;

/** @param {string} text */
function quoted(text) {
  return /^[\w.+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {Record<string, string>} settings The fields of the form. */
export function commandFor({ tree, flat, algorithm, order, deepening, strict, min, alpha, beta, utilities }) {
  /** @type {(flag: string, value: string) => string} */
  const given = (flag, value) => value.trim() && `${flag} ${quoted(value.trim())}`;
  const isLong = tree.length > LONGEST_ARGUMENT;
  const words = [
    isLong && `printf %s ${quoted(tree)} |`,
    "plyward trace tree",
    isLong ? "--file -" : given("--position", tree),
    given("--width", flat),
    algorithm !== "alphabeta" && `--algorithm ${algorithm}`,
    order !== "none" && `--order ${order}`,
    deepening && "--deepening",
    strict && "--strict",
    min && "--root min",
    given("--alpha", alpha),
    given("--beta", beta),
    given("--utilities", utilities),
  ];
  return words.filter(Boolean).join(" ");
}
