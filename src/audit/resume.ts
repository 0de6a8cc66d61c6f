import { type AuditOptions, audit } from "./audit.ts";
import type { Report } from "./report.ts";

/** The same report as `audit`, for a transcript that is audited again and again as it grows. */
export function auditResuming(file: string, options: AuditOptions = {}): Promise<Report> {
  return audit(file, options);
}
