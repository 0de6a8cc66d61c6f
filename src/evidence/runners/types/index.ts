import type { Runner } from "../runner.ts";

export const TYPE_RUNNERS: readonly Runner[] = [];
