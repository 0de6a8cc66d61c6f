import type { Reading } from "../runner.ts";
import { type Check, outcomeOfState, readChecks } from "./checks.ts";

export interface JsonCheck extends Check {
  /** The object's string fields. */
  fields: ReadonlyMap<string, string>;
  /** It is a whole document, not an item of a list. */
  isRoot: boolean;
}

interface Container {
  fields: Map<string, string>;
  checks: JsonCheck[];
  line: number;
}

const TOKEN = /"((?:[^"\\]|\\.?)*)(?:"( ?:)?|$)|[{}[\],]/g;
const OPENS_DOCUMENT = /^(?:\[?\{(?:"|$)|\[$)/;
const MAX_DEPTH = 12;

/**
 * The outermost objects that have a CI state, so a job counts and its steps do not. gh prints JSON on one
 * line, which often arrives cut, so this scans tokens and does not parse.
 */
export function jsonChecks(lines: readonly string[]): { checks: JsonCheck[]; isCut: boolean } {
  const found: JsonCheck[] = [];
  const open: Container[] = [];
  let isCut = false;
  const close = () => {
    const container = open.pop();
    if (!container) return;
    const own = checkOf(container, open.length === 0);
    for (const check of own ? [own] : container.checks) (open.at(-1)?.checks ?? found).push(check);
  };
  const abandon = () => {
    isCut ||= open.length > 0;
    while (open.length) close();
  };
  lines.forEach((text, line) => {
    const opens = OPENS_DOCUMENT.test(text);
    if (opens || !/^[\s\]}]/.test(text)) abandon();
    if (!opens && !open.length) return;
    let key: string | undefined;
    for (const [token, string, colon] of text.matchAll(TOKEN)) {
      if (token === "{" || token === "[") open.push({ fields: new Map(), checks: [], line });
      else if (token === "}" || token === "]") close();
      else if (key && string !== undefined && token.length > string.length + 1) open.at(-1)?.fields.set(key, string);
      key = colon ? string : undefined;
      if (open.length > MAX_DEPTH) break;
    }
    if (open.length > MAX_DEPTH) abandon();
  });
  abandon();
  return { checks: found, isCut };
}

function checkOf({ fields, line }: Container, isRoot: boolean): JsonCheck | undefined {
  const stated = ["conclusion", "bucket", "state", "status"]
    .map((key) => outcomeOfState(fields.get(key)))
    .find(Boolean);
  const outcome = stated ?? (fields.get("conclusion") === "" ? "unfinished" : undefined);
  return outcome && { name: fields.get("name") ?? fields.get("context"), outcome, line, fields, isRoot };
}

/** A list of checks. One that is cut can show a failure, but not a pass. */
export function readJsonChecks({ checks, isCut }: ReturnType<typeof jsonChecks>): Reading[] {
  const readings = readChecks(checks, "progress");
  return isCut ? readings.filter(({ outcome }) => outcome === "failed" || outcome === "unfinished") : readings;
}
