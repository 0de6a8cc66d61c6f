import { TickmarkError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Session, SessionSink } from "../session/events.ts";
import { readJsonLines } from "../session/json-lines.ts";
import type { Client, RecordReader } from "./client.ts";
import { CLIENTS } from "./index.ts";

/** A file in which none of this many first lines is a client's record is refused. */
const DETECTION_LINES = 500;

export interface Transcript {
  client: Client;
  lines: number;
}

/** Tells the client from the content and streams the session into `sink`, until `finished` says so. */
export function streamSession(file: string, sink: SessionSink, finished?: () => boolean): Transcript {
  let found: { client: Client; reader: RecordReader } | undefined;
  const early: [JsonObject, number][] = [];
  let damaged = 0;
  let binary = false;
  const refusal = () => {
    const name = file === "-" ? "Standard input" : file;
    if (binary) return new TickmarkError(`${name} is a binary file, not a transcript.`);
    if (!early.length && !damaged) return new TickmarkError(`${name} is empty.`);
    const cause = early.length ? "its JSON records are of another kind" : "it holds no JSON records";
    const clients = CLIENTS.map((client) => client.title).join(" or ");
    return new TickmarkError(`${name} is not a ${clients} transcript: ${cause}.`);
  };
  const lines = readJsonLines(file, {
    finished,
    ignores: (bytes) => found?.reader.ignores(bytes) ?? false,
    record(record, line) {
      if (found) return found.reader.read(record, line);
      early.push([record, line]);
      const client = CLIENTS.find((candidate) => candidate.recognises(record));
      if (client) {
        found = { client, reader: client.createReader(file, sink) };
        for (const [waiting, itsLine] of early.splice(0)) found.reader.read(waiting, itsLine);
      } else if (early.length + damaged > DETECTION_LINES) throw refusal();
    },
    damaged(reason, line, bytes) {
      sink.unread({ reason, at: { line } });
      if (found) return;
      binary ||= bytes.includes(0);
      if (++damaged + early.length > DETECTION_LINES) throw refusal();
    },
  });
  if (!found) throw refusal();
  found.reader.end();
  return { client: found.client, lines };
}

/** Reads a whole transcript into memory. */
export function readSession(file: string): Session {
  const events: Session["events"] = [];
  const unread: Session["unread"] = [];
  const { client } = streamSession(file, {
    event: (event) => events.push(event),
    unread: (item) => unread.push(item),
    wantsRead: () => true,
  });
  return { client: client.id, events, unread };
}
