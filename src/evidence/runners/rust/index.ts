import type { Runner } from "../runner.ts";

export const RUST_RUNNERS: readonly Runner[] = [];
