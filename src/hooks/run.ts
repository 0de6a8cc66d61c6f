// The `hook` command. It runs on every turn, so it loads nothing heavy, and it never fails aloud.
import { mkdtempSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Report } from "../audit/report.ts";
import { compileRegExpsOnce } from "../base/engine.ts";
import { causeOf, TickmarkError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Settings } from "../settings/settings.ts";
import { type HookClient, PROMPT_FLAG, type TurnRecord } from "./client.ts";
import { senderOf } from "./clients/index.ts";
import { Deadline } from "./deadline.ts";
import { log, noteCall } from "./log.ts";
import { SessionMemory } from "./memory.ts";
import { readPayload } from "./payload.ts";
import type { Stop } from "./respond.ts";

const FLAGS = ["--block", "--receipts", PROMPT_FLAG];
const UNRECORDED = 'The receipt may lack this turn. If no later stop seals it, run "tickmark receipt create".';
const USAGE = `Usage: tickmark hook [--block] [--receipts]

Audits the turn that an agent has just ended. The agent's client runs this and
sends a JSON payload on standard input. Set it up with "tickmark install".

Options:
  --block     send the agent back instead of advising the user
  --receipts  also record the turn in the session's receipt
`;

/** `args` are those after `hook`. The exit code is always 0, since clients take some others as an order to block. */
export async function runHook(args: readonly string[], _packageRoot: string): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    process.stdout.write(USAGE);
    return 0;
  }
  let client: HookClient | undefined;
  const complain = (error: unknown) => {
    const cause = error instanceof TickmarkError ? error.message : `Internal error: ${causeOf(error)}`;
    log("error", client?.id, args.includes("--receipts") ? `${cause} ${UNRECORDED}` : cause);
  };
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
    const unknown = args.find((arg) => !FLAGS.includes(arg));
    if (unknown !== undefined) throw new TickmarkError(`Unknown argument ${unknown}.`);
    await handle(client, payload, args, deadline);
  } catch (error) {
    complain(error);
  }
  clearTimeout(timer);
  return 0;
}

async function handle(
  client: HookClient,
  payload: JsonObject,
  args: readonly string[],
  deadline: Deadline,
): Promise<void> {
  const { session: id, directory, continued } = client.caller(payload);
  const session = id || String(payload.transcript_path ?? payload.transcriptPath);
  const memory = new SessionMemory(session);
  const record = args.includes(PROMPT_FLAG) ? undefined : await client.receive(payload, memory);
  const live = { client: client.id, session, directory: resolve(directory || ".") };
  const receipts = args.includes("--receipts");
  const prompt = receipts && !record ? client.prompt(payload) : undefined;
  if (prompt !== undefined) (await import("../receipts/sessions/live-prompt.ts")).recordPrompt(live, prompt);
  if (!record) return;

  const turn = await turnOf(record, live.directory);
  const report = await auditTurn(turn, live.directory, deadline);
  if (report.summary.alarms) await speak(client, report, { block: args.includes("--block"), continued }, memory);
  // The client has its answer by now, so a receipt that fails or is late cannot cost it.
  if (!receipts) return;
  const { recordStop } = await import("../receipts/sessions/live-stop.ts");
  await recordStop(live, { ...turn, continued, within: (work) => deadline.within(work) });
}

async function speak(client: HookClient, report: Report, stop: Stop, memory: SessionMemory): Promise<void> {
  const response = (await import("./respond.ts")).respond(report, stop, memory);
  if (memory.failure) log("error", client.id, `Cannot remember what was said: ${causeOf(memory.failure)}.`);
  if (!response) return;
  const reply = client.reply(response);
  if (reply) print(reply);
  else log("advice", client.id, response.message.replace('"tickmark"', `"tickmark -f ${report.session?.file}"`));
}

interface Turn {
  file: string;
  /** The file is ours, and is thrown away. */
  isCopy?: boolean;
  closingMessage?: string;
  settings: Settings;
}

async function turnOf(record: TurnRecord, directory: string): Promise<Turn> {
  // Breaking the settings file must not be a way to silence the hook.
  const settings = await (await import("../audit/project-settings.ts")).projectSettings(directory).catch((error) => {
    log("error", undefined, `${causeOf(error)} The default settings were used.`);
    return {};
  });
  if ("file" in record) return { ...record, file: resolve(record.file), settings };
  const folder = mkdtempSync(join(tmpdir(), "tickmark-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, "session.json");
  writeFileSync(file, record.text, { mode: 0o600 });
  return { file, isCopy: true, settings };
}

async function auditTurn({ file, isCopy, closingMessage, settings }: Turn, directory: string, deadline: Deadline) {
  const options = {
    settings,
    closingMessage,
    dismissed: (await import("../settings/dismissals.ts")).dismissedIds(),
    // The turn has only just ended, so the files are as it left them.
    requirements: { directory, evenIfChanged: true, onlyLosses: true, cache: true },
  };
  if (isCopy) {
    // It has nothing to resume from.
    const { audit } = await import("../audit/audit.ts");
    return deadline.within(() => audit(file, options));
  }
  const { auditResuming } = await import("../audit/resume.ts");
  compileRegExpsOnce();
  return deadline.within(() => auditResuming(file, options));
}

function print(lines: readonly JsonObject[]): void {
  writeSync(1, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
