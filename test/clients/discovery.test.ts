import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { findLatestSession, listTranscripts } from "../../src/clients/discovery.ts";
import { readSession } from "../../src/clients/read-session.ts";
import { fixture, jsonLines, scratch, write } from "./events.ts";

const dashed = (path) => path.replace(/[^a-zA-Z\d]/g, "-");
const sample = (name, directory) => readFileSync(fixture(name), "utf8").replaceAll("/home/dev/repo", directory);
const claudeRow = (type, cwd) => ({ type, cwd, message: { role: type, content: "Hello" } });

/** For each client: writes a session that started in `cwd`, where the client would. */
const WRITERS = {
  "claude-code": (home, cwd) =>
    write(
      join(home, ".claude/projects", dashed(cwd), "s1.jsonl"),
      jsonLines([claudeRow("user", cwd), claudeRow("assistant", cwd)]),
    ),
  codex: (home, cwd) =>
    write(
      join(home, ".codex/sessions/2026/03/01", `rollout${dashed(cwd)}.jsonl`),
      jsonLines([
        { type: "session_meta", payload: { cwd } },
        { type: "event_msg", payload: { type: "agent_message", message: "Hello" } },
      ]),
    ),
  "gemini-cli"(home, cwd) {
    const folder = dirname(write(join(home, ".gemini/tmp", dashed(cwd), ".project_root"), cwd));
    return write(join(folder, "chats/session-1.jsonl"), sample("gemini-cli/session.jsonl", cwd));
  },
  "copilot-cli": (home, cwd) =>
    write(join(home, ".copilot/session-state", dashed(cwd), "events.jsonl"), sample("copilot-cli/events.jsonl", cwd)),
  cursor: (home, cwd) =>
    write(
      join(home, ".cursor/projects", dashed(cwd).slice(1), "agent-transcripts/s1/s1.jsonl"),
      sample("cursor/session.jsonl", cwd),
    ),
  pi: (home, cwd) =>
    write(join(home, ".pi/agent/sessions", `-${dashed(cwd)}--`, "s1.jsonl"), sample("pi/session.jsonl", cwd)),
  droid: (home, cwd) =>
    write(join(home, ".factory/sessions", dashed(cwd), "s1.jsonl"), sample("droid/session.jsonl", cwd)),
  aider: (_home, cwd) => write(join(cwd, ".aider.chat.history.md"), sample("aider/history.md", cwd)),
};

function machine() {
  const home = scratch();
  const environment = { HOME: home, PATH: "" };
  const folder = (path) => {
    mkdirSync(join(home, path), { recursive: true });
    return join(home, path);
  };
  const repo = folder("code/app");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: repo,
      env: { HOME: home, PATH: process.env.PATH },
      stdio: "pipe",
    });
  git("init");
  const worktree = (path) => {
    git("commit", "--allow-empty", "-m", "Start");
    git("worktree", "add", "--detach", join(home, path));
    return join(home, path);
  };
  let seconds = 1000;
  const dated = (file) => {
    utimesSync(file, ++seconds, seconds);
    return file;
  };
  const session = (client, cwd) => dated(WRITERS[client](home, cwd));
  return {
    home,
    environment,
    repo,
    folder,
    worktree,
    dated,
    session,
    latest: (from) => findLatestSession(from, environment),
  };
}

afterEach(() => vi.unstubAllEnvs());

describe.each(Object.keys(WRITERS))("%s", (client) => {
  test("is found from a subfolder, and not confused with a project of a like name", () => {
    const { repo, folder, session, latest } = machine();
    const own = session(client, repo);
    session(client, folder("code/app-web"));
    expect(latest(folder("code/app/src"))).toBe(own);
  });

  test("is found from a linked worktree, whose own session comes first", () => {
    const { repo, worktree, session, latest } = machine();
    const [beside, nested] = [worktree("code/fix"), worktree("code/app/trees/next")];
    const inBeside = session(client, beside);
    const inMain = session(client, repo);
    expect([latest(beside), latest(nested)]).toEqual([inBeside, inMain]);
    session(client, nested);
    expect(latest(repo)).toBe(inMain);
  });

  test.skipIf(client === "aider")("is found when it started in a subfolder", () => {
    const { repo, folder, session, latest } = machine();
    const file = session(client, folder("code/app/src/my-lib"));
    expect(latest(repo)).toBe(file);
  });

  test("is found above a folder outside git, but not in the home folder", () => {
    const { home, folder, session, latest } = machine();
    const file = session(client, folder("notes"));
    session(client, home);
    expect(latest(folder("notes/drafts"))).toBe(file);
    expect(() => latest(folder("other"))).toThrow("No agent session found");
  });
});

test("takes the latest of all clients, passing over one without work and one that is damaged", () => {
  const { repo, session, dated, latest } = machine();
  const first = session("claude-code", repo);
  const worked = session("copilot-cli", repo);
  dated(write(join(dirname(first), "idle.jsonl"), jsonLines([claudeRow("user", repo)])));
  dated(write(join(dirname(first), "damaged.jsonl"), "\0\0\0"));
  expect(latest(repo)).toBe(worked);
});

test.each([
  ["claude-code", "CLAUDE_CONFIG_DIR", ".claude"],
  ["codex", "CODEX_HOME", ".codex"],
  ["gemini-cli", "GEMINI_CLI_HOME", ""],
  ["copilot-cli", "COPILOT_HOME", ".copilot"],
  ["pi", "PI_CODING_AGENT_DIR", ".pi/agent"],
])("looks for %s under %s", (client, variable, folder) => {
  const { repo, environment } = machine();
  const elsewhere = scratch();
  const file = WRITERS[client](elsewhere, repo);
  expect(findLatestSession(repo, { ...environment, [variable]: join(elsewhere, folder) })).toBe(file);
});

test("finds an older Gemini CLI document by its folder's hash", () => {
  const { home, repo, latest } = machine();
  const projectHash = createHash("sha256").update(repo).digest("hex");
  const document = JSON.stringify({
    sessionId: "s1",
    projectHash,
    messages: [{ id: "a", type: "gemini", content: "Hello" }],
  });
  const file = write(join(home, ".gemini/tmp", projectHash, "chats/session-1.json"), document);
  expect(latest(repo)).toBe(file);
});

test("says where it looked", () => {
  const { home, repo, latest } = machine();
  expect(() => latest(repo)).toThrow(
    `No agent session found for ${repo}. Looked in:\n  ${home}/.claude/projects (Claude Code)\n`,
  );
});

test("lists the transcripts of one project or of all, latest first", () => {
  const { repo, environment, folder, worktree, session } = machine();
  const entry = (id, cwd, second) => ({ file: session(id, cwd), id, modified: second * 1000 });
  const own = Object.keys(WRITERS).map((id, index) => entry(id, repo, 1001 + index));
  own.push(entry("codex", worktree("code/fix"), 1001 + own.length));
  const foreign = entry("pi", folder("code/other"), 1001 + own.length);
  const listed = (directory) =>
    listTranscripts(directory, environment).map(({ file, client, modified }) => ({ file, id: client.id, modified }));
  expect(listed(repo)).toEqual(own.toReversed());
  expect(listed(undefined)).toEqual([foreign, ...own.toReversed().filter(({ id }) => id !== "aider")]);
});

describe.skipIf(process.platform === "win32")("OpenCode's database", () => {
  function withOpenCode() {
    const setting = machine();
    const { home, repo, environment } = setting;
    const rows = [
      { id: "ses_1", directory: repo, time_updated: 5_000_000 },
      { id: "ses_2", directory: "/elsewhere", time_updated: 6_000_000 },
    ];
    const script = `#!/bin/sh
echo "$1" >> ${home}/calls
case "$1 $2" in
  db*) echo '${JSON.stringify(rows)}' ;;
  "export ses_1") /bin/cat ${fixture("opencode/export.json")} ;;
  *) echo "Session not found" >&2; exit 1 ;;
esac
`;
    chmodSync(write(join(home, "bin/opencode"), script), 0o755);
    environment.PATH = join(home, "bin");
    for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
    return {
      ...setting,
      database: () => write(join(home, ".local/share/opencode/opencode.db"), ""),
      wasRun: () => existsSync(join(home, "calls")),
    };
  }

  test("is listed and exported by the user's own program", () => {
    const { repo, session, database, latest } = withOpenCode();
    session("codex", repo);
    database();
    expect(latest(repo)).toBe("opencode:ses_1");
    expect(readSession("opencode:ses_1")).toEqual(readSession(fixture("opencode/export.json")));
    expect(() => readSession("opencode:ses_9")).toThrow('Cannot run "opencode export ses_9": Session not found.');
  });

  test("is not asked when it is absent, or older than a session in a file", () => {
    const { repo, session, database, dated, latest, wasRun } = withOpenCode();
    expect(() => latest(repo)).toThrow("No agent session found");
    dated(database());
    const file = session("codex", repo);
    expect([latest(repo), wasRun()]).toEqual([file, false]);
  });

  test("hides no other session when the program is gone", () => {
    const { repo, environment, session, database } = withOpenCode();
    const file = session("codex", repo);
    database();
    expect(findLatestSession(repo, { ...environment, PATH: "" })).toBe(file);
  });
});
