import type { Runner } from "../runner.ts";

export const GENERAL_RUNNERS: readonly Runner[] = [];
