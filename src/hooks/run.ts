// The `hook` command. It runs on every turn, so it loads nothing heavy, and it never fails aloud.
import { mkdtempSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { compileRegExpsOnce } from "../base/engine.ts";
import { causeOf, TickmarkError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { HookClient, TurnRecord } from "./client.ts";
import { senderOf } from "./clients/index.ts";
import { Deadline } from "./deadline.ts";
import { log, noteCall } from "./log.ts";
import { SessionMemory } from "./memory.ts";
import { readPayload } from "./payload.ts";

const USAGE = `Usage: tickmark hook [--block]

Audits the turn that an agent has just ended. The agent's client runs this and
sends a JSON payload on standard input. Set it up with "tickmark install".

Options:
  --block  send the agent back instead of advising the user
`;

/** `args` are those after `hook`. The exit code is always 0, since clients take some others as an order to block. */
export async function runHook(args: readonly string[], _packageRoot: string): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    process.stdout.write(USAGE);
    return 0;
  }
  let client: HookClient | undefined;
  const complain = (error: unknown) =>
    log("error", client?.id, error instanceof TickmarkError ? error.message : `Internal error: ${causeOf(error)}`);
  const giveUp = (error: unknown) => {
    complain(error);
    process.exit(0);
  };
  const deadline = new Deadline(process.env.TICKMARK_HOOK_DEADLINE_MS);
  const timer = setTimeout(() => giveUp(deadline.overrun), deadline.ms);
  process.on("uncaughtException", giveUp);
  try {
    const payload = await readPayload();
    client = senderOf(payload);
    if (!client) throw new TickmarkError("The payload is from no known client.");
    noteCall(client.id);
    const acknowledgement = client.acknowledgement?.(payload);
    if (acknowledgement) print([acknowledgement]);
    const unknown = args.find((arg) => arg !== "--block");
    if (unknown !== undefined) throw new TickmarkError(`Unknown argument ${unknown}.`);
    await handle(client, payload, args.includes("--block"), deadline);
  } catch (error) {
    complain(error);
  }
  clearTimeout(timer);
  return 0;
}

async function handle(client: HookClient, payload: JsonObject, block: boolean, deadline: Deadline): Promise<void> {
  const { session, directory, continued } = client.caller(payload);
  const memory = new SessionMemory(session || String(payload.transcript_path ?? payload.transcriptPath));
  const record = await client.receive(payload, memory);
  if (!record) return;
  const report = await auditTurn(record, directory || ".", deadline);
  if (!report.summary.alarms) return;
  const response = (await import("./respond.ts")).respond(report, { block, continued }, memory);
  if (memory.failure) log("error", client.id, `Cannot remember what was said: ${causeOf(memory.failure)}.`);
  if (!response) return;
  const reply = client.reply(response);
  if (reply) print(reply);
  else log("advice", client.id, response.message.replace('"tickmark"', `"tickmark -f ${report.session?.file}"`));
}

async function auditTurn(record: TurnRecord, directory: string, deadline: Deadline) {
  const options = {
    // Breaking the settings file must not be a way to silence the hook.
    settings: await (await import("../audit/project-settings.ts")).projectSettings(directory).catch((error) => {
      log("error", undefined, `${causeOf(error)} The default settings were used.`);
      return {};
    }),
    dismissed: (await import("../settings/dismissals.ts")).dismissedIds(),
    // The turn has only just ended, so the files are as it left them.
    requirements: { directory: resolve(directory), evenIfChanged: true, onlyLosses: true, cache: true },
  };
  if ("file" in record) {
    const { auditResuming } = await import("../audit/resume.ts");
    compileRegExpsOnce();
    const { file, closingMessage } = record;
    return deadline.within(() => auditResuming(resolve(file), { ...options, closingMessage }));
  }
  // A copy that is thrown away has nothing to resume from.
  const { audit } = await import("../audit/audit.ts");
  const folder = mkdtempSync(join(tmpdir(), "tickmark-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, "session.json");
  writeFileSync(file, record.text, { mode: 0o600 });
  return deadline.within(() => audit(file, options));
}

function print(lines: readonly JsonObject[]): void {
  writeSync(1, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
