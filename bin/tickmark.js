#!/usr/bin/env node
const { existsSync } = require("node:fs");
const { dirname, join } = require("node:path");

const root = dirname(__dirname);
const bundle = join(root, "dist", "cli.cjs");

if (existsSync(bundle)) require(bundle).main(process.argv.slice(2), root);
else {
  process.stderr.write(`tickmark: Not built yet. Run "npm ci" in ${root}.\n`);
  process.exitCode = 2;
}
