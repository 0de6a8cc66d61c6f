import type { Runner } from "../runner.ts";

export const LINT_RUNNERS: readonly Runner[] = [];
