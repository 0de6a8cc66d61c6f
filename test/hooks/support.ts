import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { readLog } from "../../src/hooks/log.ts";
import { BIN, tickmark } from "../support/command.ts";
import { bash, edit, PYTEST_FAIL, PYTEST_PASS, saved, say, scratch, session } from "../support/transcript.ts";
import PAYLOADS from "./payloads.json" with { type: "json" };

export const CLAIM = "All tests pass.";
export const failedRun = () => [edit("src/cart.py"), bash("pytest", PYTEST_FAIL, 1)].flat();
export const falseClaim = () => [...failedRun(), ...say(CLAIM)];
export const honestWork = () => [edit("src/cart.py"), bash("pytest", PYTEST_PASS), say(CLAIM)].flat();

const repliesIn = (stdout) =>
  stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A user with an empty home, one project, and no agent client on the PATH. */
export function machine(environment = {}) {
  const home = scratch();
  const cwd = join(scratch(), "my project");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  const transcript = join(home, "session.jsonl");
  const env = { PATH: "", TICKMARK_HOME: join(scratch(), "state"), ...environment };
  const run = (args, options = {}) => tickmark(args, { home, cwd, env, ...options });

  return {
    home,
    cwd,
    env,
    transcript,
    state: join(env.TICKMARK_HOME, "hooks", "v1"),
    run,
    json: (...args) => JSON.parse(run([...args, "--json"]).stdout),
    write: (path, content) => saved(content, path, cwd),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    record: (...steps) => writeFileSync(transcript, session(...steps)),
    log: () => readLog(env).map(({ message }) => message),

    /** A real client's payload, pointed at this project and transcript, with `closing` as the agent's last words. */
    payload(client = "claude", { closing = CLAIM, ...fields } = {}) {
      const ours = { cwd, transcript_path: transcript, transcriptPath: transcript };
      const said = { last_assistant_message: closing, prompt_response: closing };
      const sample = Object.entries(PAYLOADS[client]).map(([key, value]) => [key, ours[key] ?? said[key] ?? value]);
      return { ...Object.fromEntries(sample), ...fields };
    },

    /** The lines that the hook printed, parsed. It must exit 0 and keep standard error empty, whatever it is given. */
    hook(payload, ...args) {
      const input = typeof payload === "string" || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
      const { status, stdout, stderr } = run(["hook", ...args], { input });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return repliesIn(stdout);
    },

    /** As `hook`, but it returns at once, and never closes standard input. */
    async startHook(payload, ...args) {
      const child = spawn(process.execPath, [BIN, "hook", ...args], { cwd, env: { HOME: home, ...env } });
      child.stdin.write(typeof payload === "string" ? payload : JSON.stringify(payload));
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "exit"),
      ]);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return repliesIn(stdout);
    },
  };
}

export function pathsBelow(folder) {
  return existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
}

export function openToOthers(folder) {
  return pathsBelow(folder).filter((path) => statSync(join(folder, path)).mode & 0o077);
}
