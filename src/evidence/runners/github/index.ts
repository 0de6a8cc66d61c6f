import type { Runner } from "../runner.ts";
import { ghPrChecks } from "./pr-checks.ts";
import { ghRunList } from "./run-list.ts";
import { ghRun } from "./run-view.ts";

export const GITHUB_RUNNERS: readonly Runner[] = [ghPrChecks, ghRunList, ghRun];
