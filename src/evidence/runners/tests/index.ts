import type { Runner } from "../runner.ts";
import { pytest } from "./pytest.ts";

export const TEST_RUNNERS: readonly Runner[] = [pytest];
