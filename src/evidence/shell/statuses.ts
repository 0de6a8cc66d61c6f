// One exit status comes back for a whole script. Which steps ran, and how each ended, follows from the paths
// through the script that agree with that status and with what was printed.
import { wordSet } from "../../base/text.ts";
import { END_FAILED, END_OK, type Script, type Step } from "./step.ts";

export type Fact =
  | { about: "end"; ok: boolean }
  | { about: "ran"; step: number; ran: boolean }
  /** The step ran, and ended so. */
  | { about: "status"; step: number; ok: boolean }
  /** The step ran, and `$?` was zero, or not, when it began. */
  | { about: "entry"; step: number; ok: boolean }
  | { about: "succeeds-if-run"; step: number };

export interface StepStatus {
  ran: "yes" | "no" | "maybe";
  /** How it ended if it ran. Absent when both endings fit. */
  ok?: boolean;
}

const NEVER_FAILS = wordSet(": true echo printf export local set pwd sleep tail tee sort cut tr wc date");

/** Facts come most trusted first. One that contradicts those before it is dropped. */
export function solveStatuses(script: Script, facts: readonly Fact[]): StepStatus[] {
  // Nearly always they all agree.
  const agreed = solve(script.steps, facts);
  if (agreed) return agreed;
  const accepted: Fact[] = [];
  let solution = solve(script.steps, accepted);
  for (const fact of facts) {
    const next = solve(script.steps, [...accepted, fact]);
    if (!next) continue;
    accepted.push(fact);
    solution = next;
  }
  return solution ?? script.steps.map(() => ({ ran: "maybe" }));
}

interface Move {
  from: number;
  ok: boolean;
  /** The number of steps stands for the end. */
  to: number;
}

function solve(steps: readonly Step[], facts: readonly Fact[]): StepStatus[] | undefined {
  const end = steps.length;
  const reached = new Set([0]);
  const forward = allowedMoves(steps, facts).filter((move) => reached.has(move.from) && reached.add(move.to));
  const leadsOn = new Set([end]);
  const live = forward.reverse().filter((move) => leadsOn.has(move.to) && leadsOn.add(move.from));
  if (!leadsOn.has(0)) return undefined;
  const endings = steps.map((): boolean[] => []);
  const farthest = steps.map(() => 0);
  for (const { from, ok, to } of live) {
    endings[from]?.push(ok);
    farthest[from] = Math.max(farthest[from] ?? 0, to);
  }
  let jumpedTo = 0;
  return endings.map((ways, index) => {
    const ran = !ways.length ? "no" : jumpedTo > index ? "maybe" : "yes";
    jumpedTo = Math.max(jumpedTo, farthest[index] ?? 0);
    if (ran === "no" && steps[index]?.runsAnyway) return { ran: "maybe" };
    return ways.length === 1 ? { ran, ok: ways[0] } : { ran };
  });
}

function allowedMoves(steps: readonly Step[], facts: readonly Fact[]): Move[] {
  return steps.flatMap((step) =>
    [true, false].flatMap((ok) => {
      if (ok ? step.program === "false" : NEVER_FAILS.has(step.program) && !step.stdout && !readsFile(step)) return [];
      const target = ok ? step.onSuccess : step.onFailure;
      const move = { from: step.index, ok, to: target < 0 ? steps.length : target };
      return facts.every((fact) => agrees(move, target, fact)) ? [move] : [];
    }),
  );
}

function readsFile(step: Step): boolean {
  return !step.pipedFrom && ["tail", "sort", "cut", "wc"].includes(step.program);
}

function agrees({ from, ok, to }: Move, target: number, fact: Fact): boolean {
  if (fact.about === "end") return target !== (fact.ok ? END_FAILED : END_OK);
  if (fact.about === "ran" && !fact.ran) return from !== fact.step;
  if (fact.about === "succeeds-if-run") return from !== fact.step || ok;
  if (from < fact.step && to > fact.step) return false;
  if (fact.about === "status") return from !== fact.step || ok === fact.ok;
  return fact.about !== "entry" || to !== fact.step || ok === fact.ok;
}
