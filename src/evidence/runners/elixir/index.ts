import type { Runner } from "../runner.ts";

export const ELIXIR_RUNNERS: readonly Runner[] = [];
