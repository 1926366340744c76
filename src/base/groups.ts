export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Of two with the same key, the later stays. */
export function keyedBy<Key, Value>(values: Value[], keyOf: (value: Value) => Key): Map<Key, Value> {
  const keyed = new Map<Key, Value>();
  values.forEach((value) => {
    keyed.set(keyOf(value), value);
  });
  return keyed;
}

export function commonest<T>(values: T[]): T | undefined {
  const times = new Map<T, number>();
  for (const value of values) times.set(value, (times.get(value) ?? 0) + 1);
  return [...times].sort(([, a], [, b]) => b - a)[0]?.[0];
}
