// Usage: node run.mjs MODULE.wasm NATIVE_FINGERPRINT [clock]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [file, native, clock] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(file));
const imports = WebAssembly.Module.imports(module).map(({ name }) => name);
assert.deepEqual(imports, clock ? ["now"] : []);

const library = new WebAssembly.Instance(module, { host: { now: () => performance.now() } }).exports;
assert.equal(library.agrees_with_minimax(5), 1);
assert.equal(library.nodes_under_limit(5000), 5000);
assert.equal(library.time_limit_is_refused(), 1);
assert.equal(library.threads_are_refused(), 1);
assert.equal(library.experiment_evaluations(), 3743);
assert.equal(library.learned_reply(), 5);
assert.equal(BigInt.asUintN(64, library.key_of_nested()), 0xac001c5c7d302263n);
assert.deepEqual([library.value_of_seed(1), library.value_of_seed(0)], [7, 12]);
assert.equal(BigInt.asUintN(64, library.fingerprint_of_seeded_games()), BigInt(native));
if (clock) assert.ok(library.milliseconds_under_limit(20) >= 20);
console.log(`The library works on WebAssembly ${clock ? "with the host's clock" : "with no imports"}.`);
