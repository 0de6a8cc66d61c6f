// Decides whether to keep silent, advise the user or send the agent back.
import type { Report } from "../audit/report.ts";
import { hashText } from "../base/text.ts";
import type { Response } from "./client.ts";
import { advice, concernsIn, demand } from "./concerns.ts";
import type { SessionMemory } from "./memory.ts";

const BLOCKS_PER_TURN = 2;

export interface Stop {
  block: boolean;
  continued: boolean | undefined;
}

/** Each finding sends the agent back at most once. If it stands after that, the user hears of it, once. */
export function respond(report: Report, { block, continued }: Stop, memory: SessionMemory): Response | undefined {
  const concerns = concernsIn(report);
  if (!concerns.length) return undefined;
  // A client may run the hook twice for one stop: from global and project settings, or from Claude Code's and its own.
  const stop = JSON.stringify([block, continued, concerns.map(({ id, line }) => [id, line])]);
  if (!memory.note(`stop-${hashText(stop).toString(16)}`)) return undefined;

  const facts = memory.facts();
  const unsent = block ? concerns.filter(({ id }) => !facts.includes(`sent-${id}`)) : [];
  if (unsent.length && spendBlock(report.session?.turns ?? 0, continued, memory)) {
    for (const { id } of unsent) memory.note(`sent-${id}`);
    return { message: advice(unsent, "Sent the agent back. "), reason: demand(unsent) };
  }
  const untold = concerns.filter(({ id }) => memory.note(`told-${id}`));
  return untold.length ? { message: advice(untold, block && continued ? "Not put right. " : "") } : undefined;
}

function spendBlock(turns: number, continued: boolean | undefined, memory: SessionMemory): boolean {
  // The client knows better than its transcript whether the turn in which we last blocked is still going.
  const blocked = memory.facts().flatMap((fact) => /^block-(\d+)-/.exec(fact)?.[1] ?? []);
  const turn = continued && blocked.length ? Math.max(...blocked.map(Number)) : turns;
  for (let count = 1; count <= BLOCKS_PER_TURN; count++) {
    // When blocks cannot be counted, only a turn's first stop is known to be no loop.
    if (memory.note(`block-${turn}-${count}`)) return !memory.failure || continued === false;
  }
  return false;
}
