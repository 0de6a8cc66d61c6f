// All that the extractor knows of a model. `Model.ask` of models/ fits it.
import type { JsonObject } from "../../base/json.ts";

export interface AskFailure {
  kind: string;
  cause: string;
  nextStep: string;
  /** Another prompt would fail in the same way. */
  lasting: boolean;
}

/** With a failure, `text` is whatever the model did write. A token count is absent when it is not known. */
export type Reply = { usage: { inputTokens?: number; outputTokens?: number } } & (
  | { value: unknown }
  | { failure: AskFailure; text: string }
);

/** Never rejects. */
export type Ask = (question: {
  system: string;
  examples: readonly { prompt: string; answer: string }[];
  prompt: string;
  schema: JsonObject;
  maxOutputTokens: number;
}) => Promise<Reply>;
