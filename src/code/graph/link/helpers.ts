/** What `lookUp` gives for the first item for which it gives anything. */
export function firstFound<T, Found>(items: Iterable<T>, lookUp: (item: T) => Found | undefined): Found | undefined {
  for (const item of items) {
    const found = lookUp(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** How many leading folders two paths share. */
export function nearness(one: string, other: string): number {
  if (one === other) return Number.MAX_SAFE_INTEGER;
  let shared = 0;
  for (let at = 0; at < one.length && one[at] === other[at]; at++) if (one[at] === "/") shared++;
  return shared;
}

/** A path's folder, that folder's, and so on up to "". */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return [...folders, ""];
}
