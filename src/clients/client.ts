import type { JsonObject } from "../base/json.ts";
import type { SessionSink } from "../session/events.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** One agent program: how to tell its transcripts, read them and find them. */
export interface Client {
  id: string;
  title: string;
  /** Whether only this client writes such a record. */
  recognises(record: JsonObject): boolean;
  createReader(file: string, sink: SessionSink): RecordReader;
  /** The folder in which the client keeps its transcripts. */
  home(environment: Environment): string;
  /** The transcripts that may belong to one of these project folders. Discovery confirms each by its content. */
  transcripts(home: string, projects: readonly string[]): string[];
}

export interface RecordReader {
  /** True only when the line is certain not to matter. It must be false for any spacing that it does not expect. */
  ignores(bytes: Buffer): boolean;
  read(record: JsonObject, line: number): void;
  end(): void;
}
