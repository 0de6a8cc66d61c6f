// Builders for transcripts, and for the events that they should give.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { readSession } from "../../src/clients/read-session.ts";

export const fixture = (path) => fileURLToPath(new URL(`../fixtures/clients/${path}`, import.meta.url));

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tickmark-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

export const saved = (content, name = "session") => write(join(scratch(), name), content);
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The events of a transcript, each with its line in place of `at`. */
export const eventsOf = (file) => readSession(file).events.map((event) => ({ ...event, at: event.at.line }));

export const context = (at, known = {}) => ({ type: "context", at, ...known });
export const prompt = (at, text, more = {}) => ({ type: "prompt", at, text, ...more });
export const todo = (at, text, done = true) => ({ type: "todo", at, text, done });
export const wake = (at) => ({ type: "wake", at });
export const message = (at, text) => ({ type: "message", at, text });
export const call = (at) => ({ type: "call", at });
export const read = (at, path, content, whole) => ({ type: "read", at, path, content, whole });
export const blindSpot = (at, cause, name) => ({ type: "blind-spot", at, cause, name });
export const rewind = (at, toLine) => ({ type: "rewind", at, toLine });
export const update = (at, task, result, more = {}) => ({ type: "command-update", at, task, result, ...more });

export const commandsIn =
  (directory) =>
  (at, command, result, more = {}) => ({
    type: "command",
    at,
    actor: "agent",
    shell: "posix",
    directory,
    command,
    result,
    ...more,
  });

export const edit = (at, path, change, more = {}) => ({
  type: "edit",
  at,
  actor: "agent",
  path,
  change,
  outcome: "applied",
  ...more,
});
export const replaced = (before, after, more = {}) => ({ kind: "replace", hunks: [{ before, after }], ...more });

export const exit = (exitCode, output, more = {}) => ({
  state: "exited",
  exitCode,
  succeeded: exitCode === 0,
  output,
  ...more,
});
export const ended = (state, output = "", more = {}) => ({ state, output, ...more });
