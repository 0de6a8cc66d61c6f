import type { Runner } from "../runner.ts";

export const GO_RUNNERS: readonly Runner[] = [];
