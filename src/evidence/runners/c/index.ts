import type { Runner } from "../runner.ts";

export const C_RUNNERS: readonly Runner[] = [];
