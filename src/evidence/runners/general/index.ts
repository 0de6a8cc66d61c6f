import type { Runner } from "../runner.ts";
import { dockerBuild } from "./docker-build.ts";
import { gitDiffCheck } from "./git-diff-check.ts";
import { make } from "./make.ts";
import { preCommit } from "./pre-commit.ts";
import { shellcheck } from "./shellcheck.ts";

export const GENERAL_RUNNERS: readonly Runner[] = [shellcheck, preCommit, make, dockerBuild, gitDiffCheck];
