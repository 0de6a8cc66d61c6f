import type { Runner } from "../runner.ts";

export const JVM_RUNNERS: readonly Runner[] = [];
