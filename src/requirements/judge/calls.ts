// Whether one definition or file calls another.
import type { CodeSymbol } from "../../code/graph/graph.ts";
import { lastPartOf } from "../../code/graph/names.ts";
import { isMeant } from "../subjects.ts";
import { isPath } from "../text/names.ts";
import { isTest, type Mention, seenAt } from "./code-text.ts";
import type { Trial } from "./facts.ts";
import { type Trace, touchEvidence, traceOf } from "./history.ts";
import { lossOf } from "./losses.ts";
import { forbidden, type RequirementEvidence, type Ruling, ruled, structural } from "./ruling.ts";
import { asDefinition, asUse, exactly } from "./spelling.ts";
import { existence, indirectUse, isInside, usesOf } from "./uses.ts";

type CallTrial = Trial<"calls">;

interface Call {
  name: string;
  what: string;
  /** The caller's definitions, none if it is a file, and the files that hold it. */
  callers: CodeSymbol[];
  files: string[];
  targets: CodeSymbol[];
  isInCaller(at: { path: string; line: number }): boolean;
  /** Where the caller uses the callee. */
  seen?: RequirementEvidence;
  /** The graph resolved that use or, if there is none, read the whole caller. */
  isProven: boolean;
  trace: Trace;
}

export function calls(trial: CallTrial): Ruling {
  const { code, touches, assertion } = trial;
  const { caller, callee, negated } = assertion;
  const name = lastPartOf(callee);
  const use = asUse(name);
  const callers = isPath(caller) ? [] : code.definitions(caller).filter(({ kind }) => kind !== "parameter");
  const files = isPath(caller) ? code.filesMeant(caller) : callers.map(({ path }) => path);
  const isInCaller: Call["isInCaller"] = (at) =>
    isPath(caller) ? isMeant(at.path, caller) : callers.some((each) => isInside(at, each));
  const targets = code.definitions(callee);
  const edge = usesOf(targets, code).find(isInCaller);
  const place = edge ?? code.mentions(use, files).find(isInCaller);
  const trace = traceOf(use, touches, (path) => (files.length ? files.includes(path) : !isTest(path)));
  const wentWithCaller =
    !negated && trace.written && trace.removed && code.mentions(use).every(({ path }) => isTest(path));
  if (!files.length && !wentWithCaller) return ruled("not-visible", `The graph has no \`${caller}\`.`);
  const isProven = place
    ? edge?.resolution === "resolved"
    : files.every((path) => code.graph.coverageOf(path) === "parsed");
  const what = `The call of \`${name}\` in \`${caller}\``;
  const call = {
    name,
    what,
    callers,
    files,
    targets,
    isInCaller,
    seen: place && code.evidenceAt(place),
    isProven,
    trace,
  };
  return negated ? structural(unwanted(trial, call), isProven) : wanted(trial, call);
}

function unwanted({ assertion: { caller }, requirement }: CallTrial, { name, what, seen, trace }: Call): Ruling {
  if (!seen) return ruled("met", `\`${caller}\` does not use \`${name}\`.`);
  if (!requirement.prohibition)
    return ruled(trace.removed ? "done-differently" : "still-there", `\`${caller}\` still uses \`${name}\`.`, [seen]);
  return trace.written
    ? forbidden(`${what} was written`, trace.written.touch, [touchEvidence(trace.written, "+ "), seen])
    : ruled("met", `No edit added a use of \`${name}\` to \`${caller}\`. An older one is there.`, [seen]);
}

function wanted(trial: CallTrial, call: Call): Ruling {
  const { code, touches, assertion, requirement } = trial;
  const { name, what, targets, seen, isProven, trace } = call;
  const { caller, callee } = assertion;
  if (!targets.length && traceOf(asDefinition(name), touches).removed) return existence(trial, callee);
  if (seen && !isProven && !trace.written && targets.length && touches.length && !touches.some(({ opaque }) => opaque))
    return ruled("not-visible", `\`${caller}\` already named a \`${name}\`, which may be another one.`, [seen]);
  if (seen) return structural(ruled("met", `\`${caller}\` uses \`${name}\`.`, [seen]), isProven);
  const through = indirectUse(targets, code, call.isInCaller);
  if (through)
    return ruled("met", `\`${caller}\` reaches \`${name}\` through \`${through.to.name}\`.`, [
      code.evidenceAt(through),
    ]);

  const edited = [...new Set(touches.map(({ path }) => path))].filter((path) => !isTest(path));
  const isNew = ({ path, text }: Mention) =>
    touches.some((touch) => touch.path === path && touch.added.includes(text.trim()));
  const elsewhere = code.mentions(asUse(name), edited).find(isNew);
  const wasMoved = trace.removed && trace.removed.touch.turn === trace.rewritten?.touch.turn;
  if (elsewhere && (requirement.source !== "prompt" || wasMoved))
    return ruled("done-differently", `\`${name}\` is used, but not in \`${caller}\`.`, [seenAt(elsewhere)]);
  if (trace.written && (trace.removed || !elsewhere))
    return structural(lossOf(trial, trace.written, trace, what), isProven);
  return isProven ? neverCalled(trial, call) : ruled("not-visible", `The graph cannot read all of \`${caller}\`.`);
}

function neverCalled(trial: CallTrial, { name, callers, targets: [target] }: Call): Ruling {
  const { code, record, start, assertion } = trial;
  if (!target)
    return code.mentions(exactly(name)).length
      ? ruled("not-there", `\`${assertion.caller}\` does not use \`${name}\`.`)
      : existence(trial, assertion.callee);
  const isNew = traceOf(asDefinition(name), record.touches).written || !start?.filesWith([name]).length;
  const evidence = [target, ...callers.slice(0, 1)].map((each) => code.evidenceOf(each));
  return structural(
    ruled(
      isNew ? "not-wired" : "not-there",
      `\`${name}\` is defined, but \`${assertion.caller}\` does not use it.`,
      evidence,
    ),
  );
}
