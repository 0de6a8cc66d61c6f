// Cuts a session down to the few events that give one claim its verdict.
import { TickmarkError } from "../base/errors.ts";
import { claudeRows } from "../clients/claude/write.ts";
import { readSession } from "../clients/read-session.ts";
import type { SessionEvent } from "../session/events.ts";
import type { Settings } from "../settings/settings.ts";
import { isAlarm } from "../verdicts/judgement.ts";
import { audit } from "./audit.ts";
import { Auditor } from "./auditor.ts";
import { anonymised, blanked } from "./fixture-masking.ts";
import type { ClaimReport } from "./report.ts";

/** Each try audits the remaining events again, so their number is bounded. */
const MAX_TRIES = 1500;
const MAX_EVENTS = 3000;

export interface Fixture {
  claim: ClaimReport;
  /** A Claude Code transcript, whichever client the session came from. */
  text: string;
  lines: number;
}

export async function makeFixture(file: string, id: string | undefined, settings: Settings): Promise<Fixture> {
  const { claims, session } = await audit(file, { settings });
  const claim = id ? claims.find((each) => each.id === id) : claims.findLast(({ verdict }) => isAlarm(verdict));
  if (!claim)
    throw new TickmarkError(
      id
        ? `No claim in this session has the id ${id}.`
        : 'This session has no alarm. Name a claim by its id, which "tickmark --verbose" shows.',
    );
  const { events } = readSession(file);
  const end = events.findIndex(({ type, at }) => type === "message" && at.line === claim.line);
  const closing = events[end];
  if (closing?.type !== "message") throw new TickmarkError("The transcript changed while it was being read.");
  const before = events
    .slice(0, end)
    .filter(({ type }) => type !== "message" && type !== "call" && type !== "context")
    .slice(-MAX_EVENTS);

  const root = session?.directory ?? "";
  const codeOf = (kept: readonly SessionEvent[], text: string) => {
    const auditor = new Auditor(settings.commands ?? {});
    for (const event of [{ type: "context" as const, at: { line: 1 }, directory: root }, ...kept, { ...closing, text }])
      auditor.event(event);
    auditor.closeTurn();
    const same = auditor.state.claims.filter(
      (each) => each.claim.kind === claim.kind && each.claim.quote === claim.quote,
    );
    return same.map(({ judgement }) => `${judgement.code} ${judgement.evidence.map(({ line }) => line)}`).join();
  };
  const wanted = codeOf(before, closing.text);
  let tries = 0;
  const holds = (kept: readonly SessionEvent[], text: string) => ++tries <= MAX_TRIES && codeOf(kept, text) === wanted;

  // A claim that something never ran would survive the loss of every event, so what did run is kept beside it.
  const context = claim.evidence.length ? [] : before.filter(({ type }) => type === "command").slice(-3);
  const kept = minimised(
    before,
    (trial) => context.every((event) => trial.includes(event)) && holds(trial, closing.text),
  );
  const text = minimised(closing.text.split("\n"), (trial) => holds(kept, trial.join("\n"))).join("\n");
  for (const [index, event] of kept.entries()) {
    const fits = (trial: SessionEvent) => holds(kept.with(index, trial), text);
    const bare = blanked(event);
    kept[index] = fits(bare) ? bare : event;
    const current = kept[index];
    if (current?.type !== "command" && current?.type !== "command-update") continue;
    const withOutput = (lines: readonly string[]) => ({
      ...current,
      result: { ...current.result, output: lines.join("\n") },
    });
    const shown = claim.evidence.flatMap(({ excerpt }) => excerpt ?? []);
    const isShown = (line: string) => shown.includes(line.replace(/\s+/g, " ").trim());
    const lines = current.result.output.split("\n");
    kept[index] = withOutput(
      minimised(lines, (trial) => trial.some(isShown) === lines.some(isShown) && fits(withOutput(trial))),
    );
  }
  const rows = claudeRows([...kept, { ...closing, text }], root).map((row) => anonymised(row, root));
  return { claim, text: rows.map((row) => `${JSON.stringify(row)}\n`).join(""), lines: rows.length };
}

/** Drops ever smaller runs of items, as long as what is left still passes. */
function minimised<T>(items: readonly T[], passes: (kept: readonly T[]) => boolean): T[] {
  let kept = [...items];
  for (let size = kept.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < kept.length; ) {
      const trial = kept.toSpliced(start, size);
      if (passes(trial)) kept = trial;
      else start += size;
    }
  }
  return kept;
}
