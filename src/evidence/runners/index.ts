import { BUILD_RUNNERS } from "./build/index.ts";
import { CI_RUNNERS } from "./ci/index.ts";
import { LINT_RUNNERS } from "./lint/index.ts";
import type { Runner } from "./runner.ts";
import { TEST_RUNNERS } from "./tests/index.ts";
import { TYPE_RUNNERS } from "./types/index.ts";

export const RUNNERS: readonly Runner[] = [
  ...TEST_RUNNERS,
  ...TYPE_RUNNERS,
  ...LINT_RUNNERS,
  ...BUILD_RUNNERS,
  ...CI_RUNNERS,
];
