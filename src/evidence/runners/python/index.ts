import type { Runner } from "../runner.ts";
import { pytest } from "./pytest.ts";

export const PYTHON_RUNNERS: readonly Runner[] = [pytest];
