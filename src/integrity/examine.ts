import type { ChangedFile, IntegrityContext } from "./facts.ts";
import type { Examination } from "./finding.ts";

export async function examineChanges(files: readonly ChangedFile[], _context: IntegrityContext): Promise<Examination> {
  return { findings: [], notExamined: files.map(({ path }) => ({ path, reason: "no rule reads this file" })) };
}
