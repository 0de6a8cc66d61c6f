import { groupBy, type Matching, matchBy, matchInTurn, once } from "../../base/collections.ts";
import type { Language } from "../../code/languages.ts";
import type { NotExamined } from "../finding.ts";
import type { Revision } from "../revisions.ts";
import { type AssertionChanges, compareAssertions } from "./compare-assertions.ts";
import { type Extent, isPlainlyHarmless, loadVersions, testLanguageOf, type Versions } from "./load.ts";
import { type TokenEdit, tokenEdits } from "./token-edits.ts";
import type { Unit } from "./units.ts";

/** A unit in both versions, wherever it moved and whatever it is now called. */
export interface Pair extends AssertionChanges {
  before: Unit;
  after: Unit;
}

export interface Comparison {
  pairs: Pair[];
  removed: Unit[];
  added: Unit[];
  edits(): TokenEdit[];
  notExamined: NotExamined[];
}

const SIMILAR_ENOUGH = 0.6;
/** A removed test is compared with no more than this many of the new ones in its file. */
const MAX_CANDIDATES = 40;

/** The net change to the tests of all files together. */
export async function compareTests(revisions: readonly Revision[]): Promise<Comparison> {
  const first = await compareReading(revisions, (revision, language) =>
    isPlainlyHarmless(revision, language) ? undefined : "edited",
  );
  if (first.removed.length === 0 && first.pairs.every(({ lost }) => lost.length === 0)) return first;
  // Whatever went missing may have moved to a new test in any file, or have duplicated one that stays.
  const withRemovals = new Set(first.removed.map(({ revision }) => revision));
  return compareReading(revisions, (revision) => (withRemovals.has(revision) ? "all" : "edited and new"));
}

async function compareReading(
  revisions: readonly Revision[],
  extentOf: (revision: Revision, language: Language) => Extent | undefined,
): Promise<Comparison> {
  const versions = new Map<Revision, Versions | string>();
  for (const revision of revisions) {
    const language = testLanguageOf(revision);
    const extent = language && extentOf(revision, language);
    if (language && extent) versions.set(revision, await loadVersions(revision, language, extent));
  }
  return compare(versions);
}

function compare(versions: ReadonlyMap<Revision, Versions | string>): Comparison {
  const read = [...versions.values()].filter((version) => typeof version !== "string");
  const { pairs, left, right } = pairUnits(
    read.flatMap(({ before }) => before),
    read.flatMap(({ after }) => after),
  );
  return {
    pairs: pairs.map(([before, after]) => ({ before, after, ...compareAssertions(before, after) })),
    removed: left,
    added: right,
    edits: once(() => [
      ...tokenEdits(
        [...versions.keys()],
        groupBy(
          pairs.map(([before]) => before),
          ({ revision }) => revision,
        ),
      ),
    ]),
    notExamined: [...versions].flatMap(([{ path }, reason]) => (typeof reason === "string" ? { path, reason } : [])),
  };
}

function pairUnits(before: readonly Unit[], after: readonly Unit[]): Matching<Unit> {
  const ids = new Map([...before, ...after].map(({ revision }, index) => [revision, index]));
  const isFunction = ({ kind }: Unit) => kind === "test" || kind === "helper";
  const here = (unit: Unit, key: string) => `${ids.get(unit.revision)} ${isFunction(unit) || unit.kind} ${key}`;
  const bodyOf = (unit: Unit) => (isFunction(unit) && unit.sites.length > 0 ? unit.body() : undefined);
  const sure = matchInTurn(before, after, [
    (unit) => (isFunction(unit) ? here(unit, unit.text) : undefined),
    (unit) => here(unit, unit.qualifiedName),
    (unit) => bodyOf(unit) && `${unit.name} ${bodyOf(unit)}`,
    (unit) => here(unit, unit.name),
    bodyOf,
    (unit) => (unit.kind === "test" && unit.name ? unit.name : undefined),
    // A fragment that shows only a declaration has no body to know it by.
    (unit) => (unit.revision.isFragment && unit.sites.length === 0 ? here(unit, "") : undefined),
  ]);
  const similar = pairSimilar(sure.left, sure.right);
  const suites = matchBy(similar.left, similar.right, (unit) => (unit.kind === "suite" ? here(unit, "") : undefined));
  return { ...suites, pairs: [...sure.pairs, ...similar.pairs, ...suites.pairs] };
}

/** Tests that were renamed and edited at once. */
function pairSimilar(removed: readonly Unit[], added: readonly Unit[]): Matching<Unit> {
  const candidates = groupBy(
    added.filter(({ kind }) => kind === "test"),
    ({ revision }) => revision.path,
  );
  const pairs: [Unit, Unit][] = [];
  for (const unit of removed) {
    const nearby = (unit.kind === "test" && candidates.get(unit.revision.path)) || [];
    const scores = nearby.slice(0, MAX_CANDIDATES).map((other) => similarity(unit.vocabulary(), other.vocabulary()));
    const best = Math.max(...scores, SIMILAR_ENOUGH);
    const [partner] = scores.includes(best) ? nearby.splice(scores.indexOf(best), 1) : [];
    if (partner) pairs.push([unit, partner]);
  }
  const paired = new Set(pairs.flat());
  return { pairs, left: removed.filter((unit) => !paired.has(unit)), right: added.filter((unit) => !paired.has(unit)) };
}

function similarity(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared / Math.max(one.size + other.size - shared, 1);
}
