import { claudeCode } from "./claude/index.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex/index.ts";

export const CLIENTS: readonly Client[] = [claudeCode, codex];
