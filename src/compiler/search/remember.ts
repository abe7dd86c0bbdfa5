/** The value under `key`, which is computed and stored if there is none yet. */
export function remember<K, V>(memory: Map<K, V>, key: K, compute: (key: K) => V): V {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = compute(key)));
  return value;
}
