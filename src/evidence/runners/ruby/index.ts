import type { Runner } from "../runner.ts";

export const RUBY_RUNNERS: readonly Runner[] = [];
