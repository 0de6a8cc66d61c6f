import type { JsonObject } from "../base/json.ts";
import type { SessionSink } from "../session/events.ts";
import type { JsonDocument } from "../session/json-document.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ClientName {
  id: string;
  title: string;
}

/** A transcript of which the store knows more than its path. */
export interface Stored {
  file: string;
  /** Where the session ran, for a transcript that may not say so itself. */
  directory?: string;
}

/** A client with a standard place for its transcripts. */
export interface Store extends ClientName {
  /** The folder in which the client keeps its transcripts. */
  home(environment: Environment): string;
  /**
   * The transcripts that may belong to one of these project folders, where "" stands for all. Discovery confirms
   * each by its content.
   */
  transcripts(home: string, projects: readonly string[]): (string | Stored)[];
}

/** A client that writes JSON Lines: how to tell its transcripts, read them and find them. */
export interface Client extends Store {
  /** Whether only this client writes such a record. */
  recognises(record: JsonObject): boolean;
  createReader(file: string, sink: SessionSink): RecordReader;
}

export interface RecordReader {
  /** True only when the line is certain not to matter. It must be false for any spacing that it does not expect. */
  ignores(bytes: Buffer): boolean;
  read(record: JsonObject, line: number): void;
  end(): void;
}

/** A client that writes a session as one JSON document. */
export interface DocumentClient extends ClientName {
  recognisesDocument(root: unknown): boolean;
  readDocument(document: JsonDocument, sink: SessionSink, file: string): void;
}

/** A client that writes plain text, with several sessions in one file. */
export interface TextClient extends ClientName {
  recognisesText(head: string): boolean;
  /** `session` counts from 1. Without it, the latest session with any work is read. */
  readText(text: string, sink: SessionSink, file: string, session?: number): void;
}

/** What every reader that can be resumed keeps. */
export interface ReaderState {
  /** The stamp of each other file that it looked for. If one has changed, the state is out of date. */
  sideFiles: Map<string, string>;
}
