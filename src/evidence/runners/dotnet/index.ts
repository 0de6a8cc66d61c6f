import type { Runner } from "../runner.ts";

export const DOTNET_RUNNERS: readonly Runner[] = [];
