/** Entire stores `REDACTED` in place of what looks like a secret, and `[REDACTED_LABEL]` in place of personal data. */
export function isRedacted(text: string): boolean {
  return text.includes("REDACTED");
}
