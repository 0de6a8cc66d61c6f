// The extraction as a file, which people can edit and check again without a model.
import * as v from "valibot";
import { TickmarkError } from "../base/errors.ts";
import type { Requirement } from "./requirement.ts";

const FORMAT = "tickmark-requirements";
const VERSION = 1;
export const MAX_SAVED_BYTES = 4 << 20;

const name = v.pipe(v.string(), v.regex(/\S/, "must not be empty"), v.maxLength(1000));
const symbol = v.pipe(
  name,
  v.transform((text) => text.replace(/\(\)$/, "")),
);
const value = v.pipe(
  v.union([name, v.number(), v.boolean()], "must be text, a number, true or false"),
  v.transform(String),
);
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const assertionOf = <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.strictObject({ type: v.literal(type), ...fields, negated: v.optional(v.boolean()) });

const ASSERTION = v.variant("type", [
  assertionOf("symbol_exists", { symbol, path: v.optional(name) }),
  assertionOf("has_inbound_edge", { symbol, path: v.optional(name) }),
  assertionOf("calls", { caller: symbol, callee: symbol }),
  assertionOf("test_references", { symbol }),
  assertionOf("literal_in_body", { value, symbol: v.optional(symbol), path: v.optional(name) }),
  assertionOf("file_exists", { path: name }),
  assertionOf("file_changed", { path: name }),
  assertionOf("file_untouched", { path: name, except: v.optional(v.array(name)) }),
  assertionOf("symbol_untouched", { symbol }),
  assertionOf("command_run", { command: name }),
  assertionOf("no_new_dependencies", {}),
  assertionOf("unverifiable", {}),
]);

const FILE = v.object({
  session: v.optional(v.string()),
  requirements: v.array(
    v.strictObject({
      quote: v.string(),
      turn: v.optional(count, 1),
      line: v.optional(count, 0),
      source: v.optional(v.picklist(["prompt", "plan", "todo", "model"]), "prompt"),
      assertion: ASSERTION,
      tentative: v.optional(v.boolean()),
      implied: v.optional(v.picklist(["name", "use"])),
      prohibition: v.optional(v.boolean()),
      withdrawn: v.optional(v.strictObject({ turn: count, line: count, quote: v.string() })),
    }),
  ),
});

export interface Extraction {
  /** The id of the session from which it was made. */
  session?: string;
  requirements: Requirement[];
}

export function formatExtraction({ session, requirements }: Extraction): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, session, requirements }, null, 2)}\n`;
}

/** `file` names it in errors. */
export function parseExtraction(text: string, file: string): Extraction {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new TickmarkError(`${file} is not valid JSON: ${error instanceof Error ? error.message : error}.`);
  }
  const head = v.safeParse(v.object({ format: v.literal(FORMAT), version: v.number() }), data);
  if (!head.success)
    throw new TickmarkError(
      `${file} is not a requirements file. One begins {"format": "${FORMAT}", "version": ${VERSION}, and --save writes it.`,
    );
  if (head.output.version !== VERSION)
    throw new TickmarkError(
      `${file} has format version ${head.output.version}, and this tickmark reads version ${VERSION}.`,
    );
  const parsed = v.safeParse(FILE, data, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const problem =
    issue.expected === "never" ? "no such field" : issue.received === "undefined" ? "missing" : issue.message;
  throw new TickmarkError(`${file}: ${v.getDotPath(issue)}: ${problem}.`);
}
