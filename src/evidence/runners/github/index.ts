import type { Runner } from "../runner.ts";

export const GITHUB_RUNNERS: readonly Runner[] = [];
