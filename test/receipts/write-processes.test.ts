import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { describe, expect, it, onTestFinished } from "vitest";
import { verifyReceipt } from "../../src/receipts/verify-receipt.ts";
import { openReceipt } from "../../src/receipts/write/writer.ts";
import { saved, scratch } from "../support/transcript.ts";
import { eventsIn } from "./verify-support.ts";

/** A folder with a chain's path, and a way to start real processes that have `writer`, `say` and `args`. */
function stage(body) {
  const home = scratch();
  const script = join(home, "writer.cjs");
  const contents = `
    import { readSync, writeSync } from "node:fs";
    import { openReceipt } from "./writer.ts";
    const [file, ...args] = process.argv.slice(2);
    const writer = openReceipt(file, { agent: "test/1", sealed: false });
    const say = (text) => writeSync(1, text + "\\n");
    const awaitStart = () => { say("ready"); readSync(0, Buffer.alloc(1)); };
    ${body}`;
  const resolveDir = fileURLToPath(new URL("../../src/receipts/write", import.meta.url));
  buildSync({ stdin: { contents, resolveDir }, bundle: true, platform: "node", outfile: script });
  const file = join(home, "receipt.jsonl");
  function start(path = file, ...args) {
    const env = { HOME: home, TICKMARK_HOME: join(home, "state") };
    const child = spawn(process.execPath, [script, path, ...args], { env, stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => child.kill("SIGKILL"));
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const ended = once(child, "close").then(([status, signal]) => ({
      status,
      signal,
      hashes: output.match(/^sha256:\w{64}$/gm) ?? [],
    }));
    return { child, spoke: Promise.race([once(child.stdout, "data"), ended]), ended };
  }
  return { home, file, start };
}

async function expectKept(file, acknowledged) {
  const present = new Set(eventsIn(file).map(({ hash }) => hash));
  expect(acknowledged.filter((hash) => !present.has(hash))).toEqual([]);
  expect(await verifyReceipt(file)).toMatchObject({ status: "VERIFIED", findings: [] });
}

const HOLD = 'writer.batch(() => { say("holding"); readSync(0, Buffer.alloc(1)); });';

describe("acknowledged events", () => {
  it("survive 200 kills during appends", { timeout: 180_000 }, async () => {
    const { file, start } = stage(`
      for (let count = 0; ; count++) say(writer.heartbeat({ padding: Array(count % 4 * 10).fill("a ".repeat(400)) }).hash);`);
    const acknowledged = [];
    let leftLocked = 0;
    const killMany = async () => {
      for (let kill = 0; kill < 100; kill++) {
        const { child, spoke, ended } = start();
        await spoke;
        await setTimeout(kill % 7);
        child.kill("SIGKILL");
        const { signal, hashes } = await ended;
        expect(signal).toBe("SIGKILL");
        acknowledged.push(...hashes);
        leftLocked += ticketsOf(file).some((ticket) => ticket.includes(`-${child.pid}-`));
      }
    };
    await Promise.all([killMany(), killMany()]);
    openReceipt(file).heartbeat();
    expect(acknowledged.length).toBeGreaterThanOrEqual(200);
    expect(leftLocked).toBeGreaterThan(20);
    await expectKept(file, acknowledged);
  });

  it("survive 8 writers at once, which share one new key and a dead writer's lock", async () => {
    const { home, file, start } = stage(`
      if (args[0] === "hold") { ${HOLD} }
      awaitStart();
      for (let count = 0; count < 40; count++) {
        say(writer.batch((batch) => [batch.heartbeat({ by: args[0] }), batch.seal({ by: args[0] })])[1].hash);
      }`);
    const holder = start(file, "hold");
    await holder.spoke;
    holder.child.kill("SIGKILL");
    await holder.ended;
    symlinkSync(file, join(home, "link"));
    const writers = [..."abcdefgh"].map((name, index) => start(index % 2 ? file : join(home, "link"), name));
    await Promise.all(writers.map(({ spoke }) => spoke));
    for (const { child } of writers) child.stdin.end("go");
    const results = await Promise.all(writers.map(({ ended }) => ended));
    expect(results.map(({ status, hashes }) => [status, hashes.length])).toEqual(Array(8).fill([0, 40]));
    await expectKept(
      file,
      results.flatMap(({ hashes }) => hashes),
    );
    const authors = eventsIn(file)
      .slice(1)
      .map(({ data }) => data.by)
      .join("");
    expect(authors).toMatch(/^(?:(.)\1){320}$/);
    expect(existsSync(`${file}.lock`)).toBe(false);
  });
});

function ticketsOf(file) {
  try {
    return readdirSync(`${file}.lock`);
  } catch {
    return [];
  }
}

describe("the lock", () => {
  const impatient = (file) => openReceipt(file, { agent: "test/1", waitMs: 100 });

  it.runIf(process.platform === "linux")(
    "is never taken from a live holder, however old, but at once from a killed one",
    async () => {
      const { file, start } = stage(HOLD);
      const { child, spoke } = start();
      await spoke;
      utimesSync(join(`${file}.lock`, ticketsOf(file)[0]), 0, 0);
      expect(() => impatient(file).heartbeat()).toThrow("Another process has held");
      // This process is its parent and does not reap it meanwhile, so it lingers as a zombie.
      child.kill("SIGKILL");
      expect(openReceipt(file, { agent: "test/1" }).heartbeat().seq).toBe(1);
    },
  );

  it("of a holder on another machine lasts for its lease", () => {
    const file = saved("");
    const ticket = join(`${file}.lock`, "1-1-1-ab");
    mkdirSync(`${file}.lock`);
    writeFileSync(ticket, "");
    expect(() => impatient(file).heartbeat()).toThrow("Another process has held");
    utimesSync(ticket, 0, 0);
    expect(impatient(file).heartbeat().seq).toBe(1);
  });
});

it("8 processes that make the key at once all get the same one", async () => {
  const { home, start } = stage(
    'import { signingKey } from "./key.ts"; awaitStart(); say(signingKey().publicKey.replace("ed25519", "sha256"));',
  );
  const makers = Array.from({ length: 8 }, () => start());
  await Promise.all(makers.map(({ spoke }) => spoke));
  for (const { child } of makers) child.stdin.end("go");
  const keys = (await Promise.all(makers.map(({ ended }) => ended))).flatMap(({ hashes }) => hashes);
  expect(keys).toEqual(Array(8).fill(keys[0]));
  expect(readdirSync(join(home, "state"))).toEqual(["receipt-key.pem"]);
});
