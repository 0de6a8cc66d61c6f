// What counts as a failure, for the writer and the verifier alike.
import { asObject, asString, type JsonObject } from "../../base/json.ts";
import { hashText } from "../../base/text.ts";

/** A claim's failed actions that no retry has made good: where each is, by a hash of what it acted on. */
export type Failures = Map<number, number>;

/** Whether an `external_action` records a failure. An outcome that is not known is none. */
export function actionFailed({ venue, response }: JsonObject): boolean {
  const { status, signal, timed_out } = asObject(response);
  if (status === "failed" || typeof signal === "string" || timed_out === true) return true;
  if (venue === "http") return typeof status === "number" && status >= 400;
  return venue === "subprocess" && /^-?[1-9]/.test(typeof status === "object" ? "" : String(status));
}

/** Why a `match` shows the opposite of success, if it does. */
export function matchFailure(match: JsonObject): string | undefined {
  const { kind, status, expected_hash: expected, actual_hash: actual } = match;
  if (kind === "command" && typeof status === "number" && status !== 0) return `the command exited ${status}`;
  if (kind === "fetch" && typeof status === "number" && status >= 400) return `the server answered ${status}`;
  const differs = kind === "file_edit" && expected !== undefined && actual !== undefined && expected !== actual;
  return differs ? "the file's hash is not the expected one" : undefined;
}

function targetOf({ request }: JsonObject): number {
  const { command_hash, command, path, url } = asObject(request);
  return hashText(asString(command_hash ?? command ?? path ?? url) ?? "");
}

/** The failures after one more `external_action`, found at `place`. */
export function noteAction(failures: Failures | undefined, action: JsonObject, place: number): Failures | undefined {
  if (actionFailed(action)) return (failures ?? new Map()).set(targetOf(action), place);
  if (failures && (asObject(action.response).status ?? null) !== null) failures.delete(targetOf(action));
  return failures;
}
