/** Binary search. `test` must fail for a prefix of `items` and pass for the rest. */
export function firstIndexWhere<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = items[middle];
    if (item !== undefined && test(item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export interface Matching<T> {
  pairs: [T, T][];
  left: T[];
  right: T[];
}

/** Pairs items with equal keys, in order and each at most once. An item with no key stays unpaired. */
export function matchBy<T>(left: readonly T[], right: readonly T[], keyOf: (item: T) => unknown): Matching<T> {
  if (left.length === 0 || right.length === 0) return { pairs: [], left: [...left], right: [...right] };
  const waiting = groupBy([...right.entries()].reverse(), ([, item]) => keyOf(item));
  waiting.delete(undefined);
  const taken = new Set<number>();
  const matching: Matching<T> = { pairs: [], left: [], right: [] };
  for (const item of left) {
    const partner = waiting.get(keyOf(item))?.pop();
    if (partner) {
      taken.add(partner[0]);
      matching.pairs.push([item, partner[1]]);
    } else matching.left.push(item);
  }
  matching.right = right.filter((_, index) => !taken.has(index));
  return matching;
}

/** Matches by each key in turn, the surest first. */
export function matchInTurn<T>(
  left: readonly T[],
  right: readonly T[],
  keys: readonly ((item: T) => unknown)[],
): Matching<T> {
  return keys.reduce<Matching<T>>(
    (done, keyOf) => {
      const next = matchBy(done.left, done.right, keyOf);
      return { ...next, pairs: [...done.pairs, ...next.pairs] };
    },
    { pairs: [], left: [...left], right: [...right] },
  );
}

/** Computes a value on first use. */
export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Computes one value for each key, on first use. */
export function memoised<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, { value: V }>();
  return (key) => {
    const entry = known.get(key) ?? { value: compute(key) };
    known.set(key, entry);
    return entry.value;
  };
}
