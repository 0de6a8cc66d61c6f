import type { Runner } from "../runner.ts";

export const PHP_RUNNERS: readonly Runner[] = [];
