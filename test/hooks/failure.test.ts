// Whatever goes wrong, the hook prints nothing, exits 0 and leaves a line in the log.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../src/hooks/deadline.ts";
import { log, readLog } from "../../src/hooks/log.ts";
import { saved, scratch } from "../support/transcript.ts";
import { falseClaim, machine, pathsBelow } from "./support.ts";

test.each([
  ["", "is empty"],
  ["{", "is not a JSON object"],
  ["[{}]", "is not a JSON object"],
  [Buffer.from([0, 255, 254]), "is not a JSON object"],
  ["{}", "no known client"],
  ['{"hook_event_name": "Stop", "transcript_path": 7, "session_id": {}}', "names no transcript"],
  ['{"hook_event_name": "session.idle"}', "holds no transcript"],
])("the payload %j", (input, cause) => {
  const { hook, log } = machine();
  expect(hook(input, "--block")).toEqual([]);
  expect(log()).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ["missing", () => {}, "no such file"],
  ["not a transcript", (file) => writeFileSync(file, "Dear diary\n"), "is not a transcript"],
  ["a pipe", (file) => execFileSync("mkfifo", [file]), "is not a regular file"],
])("a transcript that is %s", (_, make, cause) => {
  const { hook, payload, log, transcript } = machine();
  make(transcript);
  expect(hook(payload(), "--block")).toEqual([]);
  expect(log()).toEqual([expect.stringContaining(cause)]);
});

test("an unknown flag", () => {
  const { record, hook, payload, log } = machine();
  record(falseClaim());
  expect(hook(payload(), "--blok")).toEqual([]);
  expect(log()).toEqual(["Unknown argument --blok."]);
});

test("broken settings are logged, and do not silence the hook", () => {
  const { record, hook, payload, log, write } = machine();
  record(falseClaim());
  write(".tickmark.json", "{");
  expect(hook(payload())).toEqual([{ systemMessage: expect.stringContaining("tickmark") }]);
  expect(log()).toEqual([expect.stringContaining(".tickmark.json, line 1")]);
});

test("an internal error", () => {
  const { hook, payload, log } = machine();
  expect(hook(payload("claude", { transcript_path: "a\0b" }))).toEqual([]);
  expect(log()).toEqual([expect.stringMatching(/^Internal error: /)]);
});

test("standard input that stays open", async () => {
  const { record, startHook, payload, log } = machine();
  record(falseClaim());
  expect(await startHook(`\ufeff${JSON.stringify(payload())}\r\n`)).toHaveLength(1);
  expect(await startHook('{"hook_event_name":')).toEqual([]);
  expect(log()).toEqual(["The payload never arrived in full."]);
});

test("an overrun deadline", () => {
  const { record, hook, payload, log } = machine({ TICKMARK_HOOK_DEADLINE_MS: "1" });
  record(...Array.from({ length: 2000 }, falseClaim));
  expect(hook(payload())).toEqual([]);
  expect(log()).toEqual(["Gave up at the deadline of 1 ms."]);
});

test("the deadline interrupts synchronous work", async () => {
  const forever = async () => {
    for (;;);
  };
  await expect(new Deadline("20").within(forever)).rejects.toThrow("Gave up at the deadline");
});

test("a log that cannot be written", () => {
  expect(machine({ TICKMARK_HOME: saved("", "a-file") }).hook("{")).toEqual([]);
});

test("the log is masked and bounded, and keeps the latest entries", () => {
  const state = scratch();
  vi.stubEnv("TICKMARK_HOME", state);
  onTestFinished(() => vi.unstubAllEnvs());
  for (let index = 0; index < 1000; index++) log("error", "codex", `${index} API_KEY=hunter22 ${"word ".repeat(500)}`);
  const files = pathsBelow(state)
    .filter((path) => path.endsWith(".jsonl"))
    .map((path) => join(state, path));
  expect(files.reduce((bytes, file) => bytes + statSync(file).size, 0)).toBeLessThan(132 << 10);
  expect(files.map((file) => readFileSync(file, "utf8")).join()).not.toContain("hunter22");
  expect(readLog().at(-1).message).toMatch(/^999 API_KEY=\[masked\]/);
});
