#!/usr/bin/env node
const { existsSync } = require("node:fs");
const { bundle, load, root } = require("./load.js");

if (existsSync(bundle)) load().main(process.argv.slice(2), root);
else {
  process.stderr.write(`tickmark: Not built yet. Run "npm ci" in ${root}.\n`);
  process.exitCode = process.argv[2] === "hook" ? 0 : 2;
}
