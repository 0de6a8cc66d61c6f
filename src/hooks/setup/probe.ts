// Proves that an installed command fires, by playing its client for one made-up turn.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { causeOf } from "../../base/errors.ts";
import { asObject, tryParse } from "../../base/json.ts";
import { baseName } from "../../base/paths.ts";
import { clipped } from "../../base/text.ts";
import { claudeRows } from "../../clients/claude/write.ts";
import { exited } from "../../clients/common/values.ts";
import { pathsIn } from "../../clients/folders.ts";
import { liveFolder } from "../../receipts/sessions/live-files.ts";
import { type HookClient, TIMEOUT_SECONDS } from "../client.ts";
import { readLog } from "../log.ts";
import { isSameFile, programsNamed, scriptOf } from "./command.ts";
import type { Place } from "./places.ts";

const TURN = { command: "pytest", output: "1 failed, 3 passed in 0.12s", claim: "All tests pass." };

/** `not-run`: it may work, but it is not known to be tickmark. */
export type Proof = { status: "fires" } | { status: "broken" | "not-run"; cause: string };

export function prove({ client, scope }: Place, words: readonly string[], packageRoot: string): Proof {
  const at = words.indexOf("hook");
  const launcher = words.slice(0, at);
  const flags = words.slice(at + 1);
  const notRun = (cause: string): Proof => ({ status: "not-run", cause: `It was not run, because ${cause}.` });
  const plain =
    launcher.length === 1 || (launcher.length === 2 && /^node(?:js|\.exe)?$/.test(baseName(words[0] ?? "")));
  if (!plain || launcher.some((word) => !isAbsolute(word) && word !== baseName(word)))
    return notRun("it is not in the form that tickmark installs");
  if (flags.some((flag) => flag !== "--block" && flag !== "--receipts"))
    return { status: "broken", cause: "It has an unknown argument." };

  const paths = launcher.map((word, index) => (isAbsolute(word) || index ? word : (programsNamed(word)[0] ?? word)));
  const lost = paths.find((path) => !isAbsolute(path) || !existsSync(path));
  if (lost) return { status: "broken", cause: `There is no ${lost}.` };
  const script = paths.at(-1) ?? "";
  const node = (paths.length === 2 && paths[0]) || process.execPath;
  const isThisCopy = isSameFile(script, scriptOf(packageRoot)) && isSameFile(node, process.execPath);
  // Anyone can write a repository's settings, and name a program of theirs after ours.
  if (!isThisCopy && scope === "project") return notRun("it names another tickmark or Node than this one");
  if (!isThisCopy && !isInTickmarkPackage(script)) return notRun(`${script} is not part of tickmark`);
  return play(client, node, [script, "hook", ...flags]);
}

function isInTickmarkPackage(script: string): boolean {
  const manifest = join(dirname(dirname(realpathSync(script))), "package.json");
  return existsSync(manifest) && asObject(tryParse(readFileSync(manifest, "utf8"))).name === "tickmark";
}

function play(client: HookClient, node: string, args: readonly string[]): Proof {
  const directory = mkdtempSync(join(tmpdir(), "tickmark-"));
  try {
    // The search for settings stops at a repository's top.
    mkdirSync(join(directory, ".git"));
    const env = { ...process.env, TICKMARK_HOME: join(directory, "state") };
    let said = "";
    for (const payload of client.probe({ ...TURN, directory, transcript: writeTranscript(directory) })) {
      const input = JSON.stringify(payload);
      const run = spawnSync(node, args, {
        input,
        env,
        cwd: directory,
        encoding: "utf8",
        timeout: TIMEOUT_SECONDS * 1000,
      });
      if (run.error) return { status: "broken", cause: `It could not be run: ${causeOf(run.error)}.` };
      if (run.status !== 0)
        return { status: "broken", cause: `It ended with ${run.status ?? run.signal}. ${clipped(run.stderr, 300)}` };
      said += run.stdout;
    }
    const logged = readLog(env).map(({ message }) => message);
    if (args.includes("--receipts") && !holdsSeal(liveFolder(directory, env)))
      return { status: "broken", cause: ["It sealed no receipt.", ...logged].join(" ") };
    if ([said, ...logged].some((text) => text.includes(TURN.claim.slice(0, -1)))) return { status: "fires" };
    return { status: "broken", cause: ["It said nothing about a false claim.", ...logged].join(" ") };
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function holdsSeal(folder: string): boolean {
  return pathsIn(folder, /\.jsonl$/).some((file) => readFileSync(file, "utf8").includes('"kind":"seal"'));
}

/** The audit tells a format by its content, so one format serves for every client. */
function writeTranscript(directory: string): string {
  const at = { line: 0 };
  const result = exited(TURN.output, 1);
  const rows = claudeRows(
    [
      { type: "command", at, actor: "agent", shell: "posix", directory, command: TURN.command, result },
      { type: "message", at, text: TURN.claim },
    ],
    directory,
  );
  const file = join(directory, "session.jsonl");
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return file;
}
