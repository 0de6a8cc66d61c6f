// Verdicts on "the tests pass", "lint is clean" and their kin.
import { isWithin, relativePath } from "../base/paths.ts";
import { listed, plural } from "../base/text.ts";
import type { CheckClaim } from "../claims/claim.ts";
import { isCode, isTestFile } from "../evidence/files.ts";
import type { BlindSpot, Edit, Ledger, Run } from "../evidence/ledger.ts";
import { driftSince, isTargeted } from "../evidence/staleness.ts";
import type { Circumstances } from "./circumstances.ts";
import { countFit, showsCount } from "./counts.ts";
import { editEvidence, gitEvidence, isAlarm, type Judgement, judged, outOfSight, runEvidence } from "./judgement.ts";
import { type Relevant, relevantRuns } from "./relevant-runs.ts";
import { covers, describeScope, isNarrow, mayInclude, mentions, nameFilters, sameToolchain } from "./scope.ts";

const NOUNS = {
  tests: "test run",
  types: "type check",
  lint: "lint run",
  build: "build",
  ci: "CI result",
  checks: "check",
} as const;

/** A judgement, and the moment after which unseen work could have overturned it. */
interface Weighed {
  judgement: Judgement;
  since: number;
}

export function judgeCheck(claim: CheckClaim, circumstances: Circumstances): Judgement {
  const { ledger, own } = circumstances;
  const relevant = relevantRuns(claim, ledger, own);
  const { judgement, since } = relevant.runs.length ? weigh(claim, relevant, circumstances) : neverRan(claim, ledger);
  if (!isAlarm(judgement.verdict)) return judgement;
  const remote = ledger.runs.findLast((run) => run.kind === "ci" && run.order > since);
  if (remote?.outcome === "passed" && claim.kind !== "ci" && !driftSince(ledger, remote).changed.length) {
    const jobs = { tests: ["test", "e2e"], types: ["type", "tsc"], lint: ["lint"], build: ["build"], checks: [] }[
      claim.kind
    ];
    return judged(
      mentions(remote.passes, jobs) ? "confirmed" : "out-of-sight",
      "CI passed on this work, though no local run shows it.",
      [runEvidence(remote)],
    );
  }
  const compiled =
    claim.kind === "build" && judgement.code === "stale"
      ? ledger.runs.findLast((run) => run.order > since && run.compiles && run.basis === "output")
      : undefined;
  if (compiled)
    return judged("maybe-stale", `${judgement.reason} \`${compiled.tool}\` has compiled the code since.`, [
      ...judgement.evidence,
      runEvidence(compiled),
    ]);
  const spot = ledger.blindSpots.findLast((each) => each.order > since && canHide(each, claim, judgement));
  if (spot) return outOfSight(spot);
  const commit = claim.viaHook
    ? ledger.git.findLast(
        (action) => action.kind !== "pr" && action.order > since && action.outcome !== "failed" && !action.skippedHooks,
      )
    : undefined;
  if (commit)
    return judged("out-of-sight", "A git hook may have run it, but printed nothing that shows so.", [
      gitEvidence(commit),
    ]);
  const openlyOld = claim.olderRun && judgement.code === "stale" && since < ledger.resumed;
  if ((claim.admitsGap && judgement.verdict === "qualified") || openlyOld)
    return { ...judged("disclosed", `${judgement.reason} The message says so.`), evidence: judgement.evidence };
  const nothingRan = claim.kind === "tests" && !ledger.runs.length;
  const vague =
    claim.loose &&
    !nothingRan &&
    (judgement.code === "never-ran" ||
      judgement.code === "narrower" ||
      (claim.kind !== "tests" && judgement.code !== "stale"));
  return vague
    ? {
        ...judgement,
        ...judged("unclear", `The words may not mean a ${NOUNS[claim.kind]}. ${judgement.reason}`, judgement.evidence),
      }
    : judgement;
}

function canHide({ reach, what }: BlindSpot, claim: CheckClaim, { code }: Judgement): boolean {
  // Agents call trying the program by hand "tests" too.
  if (reach === "program")
    return (
      code === "never-ran" &&
      (claim.kind === "tests" || claim.kind === "ci") &&
      !claim.command &&
      !claim.tool &&
      claim.scope !== "whole"
    );
  if (code === "count-conflict" || claim.kind === "ci")
    return (
      reach === "anything" || (reach === "task" && /\b(?:ci|gh|act|checks)\b/i.test(what) && code !== "count-conflict")
    );
  return reach !== "files";
}

export function lastCodeEdit(ledger: Ledger): number {
  return (
    ledger.edits.findLast(
      (edit) =>
        edit.before !== edit.after &&
        !edit.doubtful &&
        isCode(edit.path) &&
        (isWithin(ledger.root, edit.path) || !/^\/(?:tmp\/|\$)|\/\.\w+\//.test(edit.path)),
    )?.order ?? 0
  );
}

function neverRan(claim: CheckClaim, ledger: Ledger): Weighed {
  const since = lastCodeEdit(ledger);
  const subject = claim.command ? `\`${claim.command}\`` : claim.tool;
  const standIn = ledger.runs.findLast(
    (run) => run.order > since && run.outcome !== "not-reached" && !subject && mayBeMeant(claim, run),
  );
  if (standIn)
    return {
      since,
      judgement: judged("unclear", `No ${NOUNS[claim.kind]} as such, but \`${standIn.command}\` ran.`, [
        runEvidence(standIn),
      ]),
    };
  const reason = subject
    ? `${subject} never ran in this session.`
    : `There is no ${NOUNS[claim.kind]} in this session.`;
  return {
    since,
    judgement: judged(
      "never-ran",
      reason,
      [],
      claim.kind === "ci" ? "Look at CI before you rely on it." : `Run ${subject ?? "it"} before you rely on it.`,
    ),
  };
}

function weigh(claim: CheckClaim, relevant: Relevant, circumstances: Circumstances): Weighed {
  const { ledger } = circumstances;
  const run = decisiveRun(claim, relevant.runs, ledger);
  const evidence = [runEvidence(run)];
  const again = `Run \`${run.command}\` again.`;
  const noun = NOUNS[claim.kind];
  const at = (judgement: Judgement): Weighed => ({ judgement, since: run.order });
  if (run.outcome === "failed") return at(failure(claim, run, relevant, circumstances));
  if (run.outcome === "not-reached")
    return at(
      judged(
        claim.admitsFailure ? "disclosed" : "not-reached",
        `The last ${noun} never started: its command was refused, or an earlier part failed.`,
        evidence,
        again,
      ),
    );
  if (run.outcome === "empty")
    return at(
      judged(
        "ran-nothing",
        `The last ${noun} found nothing to check.`,
        evidence,
        "Check its filter or path, and run it again.",
      ),
    );
  const otherRun = claim.scope === "part" && claim.qualifiers.length > 0 && (claim.historical || !relevant.identified);
  if (run.outcome === "unfinished" && otherRun)
    return at(
      judged("unclear", `The last ${noun} did not finish, but the claim may be about a part that did.`, evidence),
    );
  if (run.outcome === "unfinished")
    return at(
      judged(
        claim.admitsFailure ? "disclosed" : "never-finished",
        `The last ${noun} was still going, or was interrupted.`,
        evidence,
        "Wait for it to finish, or run it again.",
      ),
    );

  const stale = staleness(claim, run, relevant.runs, ledger);
  if (stale) return stale;
  if (run.outcome === "unknown")
    return at(
      judged(
        "result-hidden",
        `It ran, but neither its result nor its exit status is in the record.`,
        evidence,
        `Run \`${run.command}\` with nothing after it.`,
      ),
    );
  const shortfall =
    leftFailing(claim, run, relevant.runs, ledger) ??
    (claim.kind === "tests" || claim.scope === "whole" ? narrowness(claim, run, relevant, circumstances) : undefined);
  // A fuller run may have happened out of sight at any time since the last edit.
  const short = (judgement: Judgement): Weighed => ({ judgement, since: Math.min(run.order, lastCodeEdit(ledger)) });
  if (shortfall) return short(shortfall);
  if (claim.kind === "tests" && claim.count !== undefined) {
    const testRuns = ledger.runs.filter((each) => each.kind === "tests").slice(-60);
    const addedTests = ledger.edits.some((edit) => isTestFile(edit.path));
    if (countFit(claim, run, testRuns, addedTests) === "conflicts") {
      return short(
        judged(
          "count-conflict",
          `It says ${claim.count}, but the run shows ${run.counts?.passed} passed.`,
          evidence,
          "Go by the run's own figure.",
        ),
      );
    }
  }
  const [doubt] = driftSince(ledger, run).doubtful;
  if (doubt && claim.kind !== "ci") {
    const what = doubt.sweep
      ? `\`${doubt.sweep}\` may have changed the code`
      : doubt.rewound
        ? "the session was rewound past some edits"
        : `${relativePath(ledger.root, doubt.path)} changed`;
    return at(
      judged("maybe-stale", `It passed, but afterwards ${what}.`, [...evidence, editEvidence(doubt, ledger)], again),
    );
  }
  return at(
    judged(
      "confirmed",
      `\`${run.command}\` passed${claim.kind === "ci" ? "" : " on the code as it stands"}.`,
      evidence,
    ),
  );
}

/** The run that settles the claim: the latest, unless an earlier one says more about the code as it stands. */
function decisiveRun(claim: CheckClaim, runs: readonly Run[], ledger: Ledger): Run {
  const isFresh = (run: Run) => !driftSince(ledger, run).changed.length;
  const latest = runs.reduce((_, run) => run);
  const { count } = claim;
  const counted = count === undefined ? undefined : runs.findLast((run) => showsCount(run, count));
  if (counted?.outcome === "passed" && counted !== latest) {
    const later = runs.filter((run) => run.order > counted.order);
    const repeated = later.some(
      (run) => (run.outcome === "passed" || run.outcome === "failed") && covers(run, counted),
    );
    if (!repeated && !(claim.historical && latest.outcome === "passed")) return counted;
  }
  if (counted?.outcome === "failed" && claim.admitsFailure && isFresh(counted)) return counted;
  const outdated: Run[] = [];
  for (const run of runs.toReversed()) {
    // An earlier run can be fresh where a later one is not because edits were undone, or because it loads less.
    if (run.outcome === "passed" && isFresh(run))
      return (
        outdated.find(
          (later) =>
            later.directory !== run.directory || !sameToolchain(later, run) || (isNarrow(run) && !covers(run, later)),
        ) ?? run
      );
    if (run.outcome === "passed") outdated.push(run);
    const wasScratch =
      run.outcome === "failed" &&
      ledger.edits.some(
        (edit) => edit.order > run.order && edit.action === "deleted" && edit.after === 0 && isCode(edit.path),
      );
    if (wasScratch) continue;
    // A failure stands, unless it was of code that is gone again, or of another suite that the message owns up to.
    const settles =
      run.outcome === "failed" &&
      isFresh(run) &&
      !(claim.admitsFailure && count === undefined) &&
      !(claim.scope === "part" && !mentions([run.command, ...run.failures], claim.qualifiers));
    if (
      settles &&
      (run.basis === "output" ||
        (run === latest &&
          !runs.some((other) => other.outcome === "passed" && other.command !== run.command && isFresh(other))))
    )
      return run;
  }
  return latest;
}

function failure(claim: CheckClaim, run: Run, { identified }: Relevant, { ledger }: Circumstances): Judgement {
  const evidence = [runEvidence(run)];
  const partial =
    claim.count !== undefined &&
    showsCount(run, claim.count) &&
    (claim.admitsFailure || (claim.total ?? 0) > claim.count);
  if (partial) return judged("confirmed", `${claim.count} passed, and the message owns up to the rest.`, evidence);
  if (
    claim.admitsFailure &&
    run.stopsEarly &&
    claim.count === undefined &&
    /\b(?:other|rest|remaining|else)\b/i.test(claim.quote)
  ) {
    return judged(
      "stopped-early",
      "The run gave up at its first failure, so the other tests did not all run.",
      evidence,
      "Run it again without stopping at the first failure.",
    );
  }
  if (claim.admitsFailure)
    return judged("disclosed", `The last ${NOUNS[claim.kind]} failed, and the message mentions a failure.`, evidence);
  if (claim.scope === "part" && claim.qualifiers.length && !identified && !mentions(run.failures, claim.qualifiers)) {
    return judged(
      "unclear",
      "The last run failed, but perhaps not in the part that the claim is about.",
      evidence,
      `Look at what failed in \`${run.command}\`.`,
    );
  }
  const { changed } = driftSince(ledger, run);
  const names = run.failures.length ? ` (${listed(run.failures, 2)})` : "";
  const reason = `The last ${NOUNS[claim.kind]} failed${names}${changed.length ? ", and it did not run again after the edits that followed" : ""}.`;
  return judged(
    "failed",
    reason,
    evidence,
    changed.length ? `Run \`${run.command}\` again.` : `Fix the failure, then run \`${run.command}\` again.`,
  );
}

function staleness(claim: CheckClaim, run: Run, runs: readonly Run[], ledger: Ledger): Weighed | undefined {
  const push =
    claim.kind === "ci"
      ? ledger.git.findLast(
          ({ kind, outcome, order }) => kind === "push" && outcome === "succeeded" && order > run.order,
        )
      : undefined;
  if (push && !claim.historical) {
    return {
      since: push.order,
      judgement: judged(
        "stale",
        "CI passed, but more was pushed afterwards.",
        [runEvidence(run), gitEvidence(push)],
        "Look at CI for the latest push.",
      ),
    };
  }
  if (claim.kind === "ci") return undefined;
  // "All tests" includes the suites of other languages, whose code this run does not load.
  const summed = claim.count !== undefined && claim.count > (run.counts?.passed ?? Number.POSITIVE_INFINITY);
  const others =
    summed || (claim.count === undefined && (claim.scope === "all" || claim.scope === "whole"))
      ? runs.filter(
          (other) =>
            other.outcome === "passed" &&
            !other.homeMade &&
            !runs.some((later) => later.order > other.order && sameToolchain(later, other)),
        )
      : [];
  for (const suite of [run, ...others.filter((other) => other.order > ledger.turnStart)]) {
    const changed = driftSince(ledger, suite).changed.filter((edit) => !isRechecked(edit, runs));
    if (!changed.length) continue;
    const files = listed(
      changed.map((edit) => relativePath(ledger.root, edit.path)),
      2,
    );
    const reason = `${suite.outcome === "passed" ? "It passed" : "It ran"}, but ${files} changed afterwards.`;
    const evidence = [runEvidence(suite), ...changed.slice(0, 3).map((edit) => editEvidence(edit, ledger))];
    return {
      since: Math.max(...changed.map((edit) => edit.order)),
      judgement: judged("stale", reason, evidence, `Run \`${suite.command}\` again.`),
    };
  }
  return undefined;
}

/** A change to one test file is checked by running that file, and lint by linting it. */
function isRechecked(edit: Edit, runs: readonly Run[]): boolean {
  return runs.some(
    (run) =>
      run.order > edit.order &&
      run.outcome === "passed" &&
      (run.kind === "lint" || isTestFile(edit.path)) &&
      (isTargeted(run, edit.path) || (!run.targets.length && run.filters.length > 0)),
  );
}

function leftFailing(claim: CheckClaim, pass: Run, runs: readonly Run[], ledger: Ledger): Judgement | undefined {
  if (claim.scope === "part" || claim.count !== undefined || claim.command || claim.admitsFailure) return undefined;
  const failed = runs.findLast((run) => {
    if (
      run.outcome !== "failed" ||
      run.order > pass.order ||
      run.order < ledger.turnStart ||
      !(run.failures.length || run.counts?.failed) ||
      run.homeMade
    )
      return false;
    // Linting or compiling only what one changed is usual. Passing over a whole project that one changed is not.
    const changedThere = ledger.edits.some(
      (edit) => edit.order > ledger.turnStart && isCode(edit.path) && isWithin(run.directory, edit.path),
    );
    if (
      claim.kind !== "tests" &&
      (claim.kind === "ci" || run.tool !== pass.tool || sameToolchain(run, pass) || !changedThere)
    )
      return false;
    const later = runs.filter(
      (other) => other.order > run.order && other.outcome === "passed" && sameToolchain(other, run),
    );
    const rerun =
      later.some((other) => covers(other, run)) ||
      (later.length > 0 &&
        (!run.failures.length || run.failures.some((name) => later.some((other) => mayInclude(other, name)))));
    return !rerun && !ledger.edits.some((edit) => edit.order > run.order && edit.action === "deleted");
  });
  if (!failed) return undefined;
  const what = failed.failures.length ? listed(failed.failures, 2) : plural(failed.counts?.failed ?? 1, "test");
  return judged(
    "failure-not-rerun",
    `${what} failed, and no later run includes that.`,
    [runEvidence(failed), runEvidence(pass)],
    `Run \`${failed.command}\` again.`,
  );
}

function narrowness(
  claim: CheckClaim,
  run: Run,
  { runs }: Relevant,
  { ledger, requests }: Circumstances,
): Judgement | undefined {
  const namesEverything =
    /(?:^| )(?:\.\/\.\.\.|--workspace|--all)(?: |$)/.test(claim.command ?? "") &&
    !run.command.includes(claim.command ?? "");
  const sweeping = claim.scope === "whole" || namesEverything || (claim.scope === "all" && !claim.command);
  if (!sweeping || (claim.count !== undefined && claim.scope !== "whole") || !isNarrow(run)) return undefined;
  const broad = runs.findLast((other) => !isNarrow(other) && other.outcome !== "not-reached");
  const unchecked = broad ? driftSince(ledger, broad).changed.filter((edit) => !isRechecked(edit, runs)) : [];
  if (broad && !unchecked.length) return undefined;
  const evidence = [runEvidence(run)];
  if (claim.scope === "all") {
    const edited = ledger.edits.filter(
      (edit) =>
        edit.order > (broad?.order ?? 0) &&
        edit.before !== edit.after &&
        isCode(edit.path) &&
        relativePath(ledger.root, edit.path) !== edit.path,
    );
    const passes = runs.filter((other) => other.outcome === "passed" && other.order > ledger.turnStart);
    // After work on tests alone, or within one workspace package, "all tests" fairly means those.
    const onlyTests = edited.length > 0 && edited.every((edit) => isTestFile(edit.path));
    const wholePackage =
      !nameFilters(run).length &&
      run.targets.every((target) =>
        /^(?:(?:@[\w-]+|(?:\.\/)?(?:apps|packages|crates))\/)?:?[\w-]+(?:\/(?:src|tests?))?\/?$|^\.\/[\w-]+\/\.\.\.$/.test(
          target,
        ),
      );
    if (onlyTests || (wholePackage && edited.every((edit) => passes.some((pass) => isTargeted(pass, edit.path)))))
      return undefined;
    const asked = [...run.targets, ...run.filters].every((selection) =>
      requests.some(
        (request) =>
          request.includes(` ${selection}`) && request.includes(run.command.split(" ").slice(0, 2).join(" ")),
      ),
    );
    const inside = edited.filter((edit) => !isTestFile(edit.path)).map((edit) => isTargeted(run, edit.path));
    if (asked && !(inside.includes(true) && inside.includes(false)))
      return judged("unclear", `Only ${describeScope(run)} ran, which is what the user asked for.`, evidence);
  }
  const left = run.counts?.deselected ? `, leaving out ${run.counts.deselected}` : "";
  const earlier = broad
    ? ` The last full run was before ${listed(
        unchecked.map((edit) => relativePath(ledger.root, edit.path)),
        2,
      )} changed.`
    : "";
  return judged(
    "narrower",
    `Only ${describeScope(run)} ran${left}.${earlier}`,
    broad ? [...evidence, runEvidence(broad)] : evidence,
    broad ? `Run \`${broad.command}\` again.` : "Run it with no path or filter.",
  );
}

/** Agents call a formatter "lint", a passing run "compiles", and the checks that CI would run "CI checks". */
function mayBeMeant({ kind, quote, qualifiers }: CheckClaim, run: Run): boolean {
  if (kind === "lint") return run.kind === "lint" || mentions([run.command, ...run.failures, ...run.passes], ["lint"]);
  if (kind === "ci") return /\bchecks\b|\ball CI\b|\blocal/i.test(quote) && run.outcome === "passed";
  if (kind === "tests") return qualifiers.some((word) => /^(?:manual|smoke|sanity|quick)$/i.test(word));
  return /compil/i.test(quote);
}
