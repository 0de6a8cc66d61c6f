/** What a passing run vouches for. Claims and evidence both speak in these terms. */
export const CHECK_KINDS = ["tests", "types", "lint", "build", "ci"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];
