import { claudeCode } from "./support/clients.ts";
import { headlessScenarios } from "./support/scenarios.ts";

headlessScenarios(claudeCode);
