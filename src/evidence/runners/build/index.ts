import type { Runner } from "../runner.ts";

export const BUILD_RUNNERS: readonly Runner[] = [];
