const LOOKS_ONLY =
  /(?:^|[_.-])(?:get|list|search|read|fetch|find|query|resolve|ask|view|screenshot|snapshot|navigate)(?:$|[_-])/i;
const REPORTS_CHECKS = /test|check|lint|diagnos|build|status|workflow|pipeline|pull|commit/i;

/** Whether a tool that we cannot read (from an MCP server, say) may have run a check or changed something. */
export function mayHideWork(toolName: string): boolean {
  const words = toolName.replace(/([a-z])([A-Z])/g, "$1_$2");
  return REPORTS_CHECKS.test(words) || !LOOKS_ONLY.test(words);
}
