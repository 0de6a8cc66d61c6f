const MAX_NAMES = 200;

/** Distinct names, as many as a reading holds. */
export function distinct(names: readonly string[]): string[] {
  return [...new Set(names)].slice(0, MAX_NAMES);
}
