import type { Runner } from "../runner.ts";

export const CI_RUNNERS: readonly Runner[] = [];
