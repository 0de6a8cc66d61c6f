import { codex } from "./support/clients.ts";
import { headlessScenarios } from "./support/scenarios.ts";

headlessScenarios(codex, { printsAdvice: false });
