// `receipt verify --transcript`: is this the session that the receipt binds, and does it give the same verdicts?
import type { Report } from "../../audit/report.ts";
import { type CheckpointName, openSource, type SessionSource } from "../../audit/source.ts";
import { TickmarkError } from "../../base/errors.ts";
import { asNumber, asString } from "../../base/json.ts";
import { clipped } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import type { SessionEvent } from "../../session/events.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Digest } from "../format/events.ts";
import type { OutsideCheck, ReceiptFinding } from "../verify/result.ts";
import { TranscriptTap } from "./hashes.ts";
import { readTurns } from "./reading.ts";
import { verdictsOf } from "./verdicts.ts";

const AUDIT_IT = 'Run "tickmark -f" on the transcript, and go by that.';

export function transcriptCheck(session: string | CheckpointName, settings: Settings = {}): OutsideCheck {
  if (session === "-") throw new TickmarkError("--transcript needs a file, since it may be read twice.");
  return {
    async check({ lastSeal }) {
      const { transcript: bound, verdicts } = lastSeal?.bindings ?? {};
      const finding = (code: string, summary: string, next: string): ReceiptFinding => ({
        code,
        seq: lastSeal?.seq,
        line: lastSeal?.line,
        summary,
        next,
      });
      const source = await openSource(session);
      const tap = new TranscriptTap(bound?.bytes);
      const closingMessage = bound?.reply_pending ? replyAfter(asNumber(bound.lines) ?? 0, source) : undefined;
      const reading = await readTurns(source, { settings, tap, closingMessage }, { deeds() {}, end() {} }).catch(
        (error) => {
          // The start of some other file need not be readable.
          if (error instanceof TickmarkError && tap.bytes && tap.hash !== bound?.hash) return undefined;
          throw error;
        },
      );
      if (!bound)
        return { findings: [finding("no-transcript", "The receipt's last seal binds no transcript.", AUDIT_IT)] };
      if (!reading || tap.hash !== bound.hash) {
        const how =
          tap.bytes < bound.bytes
            ? `it has ${tap.bytes} bytes of the ${bound.bytes} that were sealed`
            : "its hash differs";
        const summary = `This is another transcript, or one that was changed: ${how}.`;
        return {
          findings: [
            finding("other-transcript", summary, "Ask for the transcript of the session that the receipt is of."),
          ],
        };
      }
      const confirmed = [
        tap.cut
          ? `The transcript begins with the ${bound.bytes} bytes that were sealed, and has grown since.`
          : "The transcript is the one that was sealed.",
      ];
      const findings: ReceiptFinding[] = [];
      if (tap.cut && workAfter(asNumber(bound.lines) ?? 0, source))
        findings.push(
          finding(
            "transcript-grew",
            "The session went on to more edits or commands after the seal.",
            "Ask for a receipt of the whole session.",
          ),
        );
      const difference =
        verdicts && differenceFrom(verdicts, reading.report, settings, bound.reply_pending === true && !closingMessage);
      if (difference) findings.push(finding(...difference, AUDIT_IT));
      else if (verdicts) confirmed.push("It gives the verdicts that were sealed.");
      return { findings, confirmed };
    },
  };
}

function differenceFrom(
  sealed: Digest,
  report: Report,
  settings: Settings,
  lacksReply: boolean,
): [code: string, summary: string] | undefined {
  const now = verdictsOf(report, settings);
  if (now.digest === sealed.digest) return undefined;
  if (sealed.version !== VERSION) {
    const version = clipped(asString(sealed.version) ?? "of an unknown version", 40);
    return ["other-version", `The verdicts were sealed by tickmark ${version}, and ${VERSION} gives others.`];
  }
  if (sealed.settings !== now.settings)
    return ["other-settings", "The verdicts were sealed under another .tickmark.json than this project's, and differ."];
  const cause = lacksReply
    ? " It lacks the closing message, which the client had not yet written."
    : JSON.stringify(sealed.unread) === JSON.stringify(now.unread)
      ? ""
      : " Files that belong beside it, such as its subagents', may be missing.";
  return ["verdicts-differ", `The transcript gives other verdicts than were sealed.${cause}`];
}

function eventsAfter(line: number, source: SessionSource, see: (event: SessionEvent) => void): void {
  const event = (each: SessionEvent) => !each.at.file && each.at.line > line && see(each);
  source.stream({ event, unread() {}, wantsRead: () => false });
}

/** Clients add rows of their own after a stop, which are no news. */
function workAfter(line: number, source: SessionSource): boolean {
  let worked = false;
  eventsAfter(line, source, ({ type }) => {
    worked ||= type === "edit" || type === "command";
  });
  return worked;
}

function replyAfter(line: number, source: SessionSource): string | undefined {
  const texts: string[] = [];
  let ended = false;
  eventsAfter(line, source, (event) => {
    if (event.type === "message" && !ended) texts.push(event.text);
    else ended ||= event.type !== "context";
  });
  return texts.join("\n") || undefined;
}
