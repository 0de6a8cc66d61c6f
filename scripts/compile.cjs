// Runs the command on the demo, and saves the code that V8 compiled for that. The argument is a scratch folder.
const { closeSync, copyFileSync, openSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { compiled, load, root } = require("../bin/load.js");

const { main, script, source } = load({ fresh: true });
const cwd = process.argv[2];
const transcript = join(cwd, "session.jsonl");
const payload = join(cwd, "payload.json");
copyFileSync(join(root, "demo", "session.jsonl"), transcript);
writeFileSync(
  payload,
  JSON.stringify({ hook_event_name: "Stop", session_id: "demo", transcript_path: transcript, cwd }),
);
// The lowest free descriptor is reused, so the payload becomes standard input.
closeSync(0);
openSync(payload, "r");

main(["hook"], root)
  .then(() => main(["check", "--file", transcript, "--repo", cwd], root))
  .then(() => {
    // V8 takes saved code only under the flags that it was saved with, and the command starts with the defaults.
    setFlagsFromString("--regexp-tier-up");
    writeFileSync(`${compiled}.${process.pid}`, Buffer.concat([source, script.createCachedData()]));
    renameSync(`${compiled}.${process.pid}`, compiled);
    process.exitCode = 0;
  });
