import type { Runner } from "../runner.ts";

export const JAVASCRIPT_RUNNERS: readonly Runner[] = [];
