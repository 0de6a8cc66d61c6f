// Times `tickmark diff` on 3,000 changed lines against a bare start of Node. Build first.
// Usage: node bench/diff.mjs [ENTRY]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const MODULES = 30;
const RUNS = 21;
const BUDGET = 10;

const entry = resolve(process.argv[2] ?? fileURLToPath(new URL("../bin/tickmark.js", import.meta.url)));
const root = mkdtempSync(join(tmpdir(), "tickmark-bench-"));
const options = { cwd: root, env: { PATH: process.env.PATH, HOME: root }, encoding: "utf8" };
const git = (...args) => execFileSync("git", ["-c", "user.name=B", "-c", "user.email=b@example.com", ...args], options);
const repeat = (count, piece) => Array.from({ length: count }, (_, index) => piece(index)).join("");

const source = (count) =>
  repeat(
    count,
    (n) => `export function price${n}(cart: Cart) {\n  const sum = total(cart.items);\n  return sum * ${n};\n}\n\n`,
  );
const tests = (count, check) =>
  repeat(
    count,
    (n) =>
      `it("prices cart ${n}", () => {\n  const cart = cartOf([${n}, 60]);\n  expect(price${n}(cart)).${check(n)};\n});\n\n`,
  );
const exact = (n) => `toBe(${n + 60})`;

function writeModules(sourceText, testText) {
  for (let module = 0; module < MODULES; module++) {
    writeFileSync(join(root, `src/cart${module}.ts`), sourceText.replaceAll("price", `price${module}_`));
    writeFileSync(join(root, `test/cart${module}.test.ts`), testText.replaceAll("price", `price${module}_`));
  }
}

function milliseconds(args, expectedStatus) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, options);
  if (status !== expectedStatus) throw new Error(`Expected exit ${expectedStatus}, got ${status}. ${stderr}`);
  return performance.now() - start;
}

/** The two commands take turns, so that both meet the same load. */
function measure(scenario, expectedStatus) {
  const runs = Array.from({ length: RUNS }, () => [
    milliseconds(["-e", "0"], 0),
    milliseconds([entry, "diff", "--json"], expectedStatus),
  ]);
  const [node, diff] = [0, 1].map((column) => runs.map((run) => run[column]).sort((a, b) => a - b)[RUNS >> 1]);
  if (diff / node >= BUDGET) process.exitCode = 1;
  const lines = git("diff", "--shortstat").trim();
  console.log(
    `${scenario} (${lines}): ${diff.toFixed(0)} ms, ${(diff / node).toFixed(1)} times Node's ${node.toFixed(0)} ms`,
  );
}

try {
  for (const folder of ["src", "test"]) mkdirSync(join(root, folder));
  writeModules(source(20), tests(20, exact));
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "base");
  writeModules(source(30), tests(30, exact));
  measure("Added code and tests", 0);
  writeModules(
    source(30),
    tests(30, (n) => (n === 7 ? "toBeDefined()" : exact(n))),
  );
  measure("The same, and a loosened assertion in every test file", 1);
} finally {
  rmSync(root, { recursive: true });
}
