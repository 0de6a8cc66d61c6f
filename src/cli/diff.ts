import { auditDiff } from "../audit/diff-report.ts";
import { projectSettings } from "../audit/project-settings.ts";
import { dismissedIds } from "../settings/dismissals.ts";
import { type OutputFlags, printReport } from "./output.ts";
import { projectDirectory, type SessionFlags } from "./project.ts";

export async function diff(base: string | undefined, flags: OutputFlags & SessionFlags): Promise<number> {
  const directory = projectDirectory(flags);
  return printReport(
    await auditDiff(directory, { base, settings: await projectSettings(directory), dismissed: dismissedIds() }),
    flags,
  );
}
