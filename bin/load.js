// Loads the bundle with the compiled code that the build saved beside it, which halves the start-up time.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const root = dirname(__dirname);
const bundle = join(root, "dist", "cli.cjs");
const compiled = join(root, "dist", "cli.compiled");

/** V8 refuses code from another Node version, but checks only the source's length. So the file starts with the source. */
function compiledCodeOf(source) {
  try {
    const saved = readFileSync(compiled);
    return source.equals(saved.subarray(0, source.length)) ? saved.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function load({ fresh = false } = {}) {
  const source = readFileSync(bundle);
  const cachedData = fresh ? undefined : compiledCodeOf(source);
  const script = new Script(source.toString("latin1"), { filename: bundle, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(bundle), bundle);
  return { ...module.exports, script, source };
}

module.exports = { bundle, compiled, load, root };
