/**
 * Memoizes a function by the identity of its argument, which must never change. Waits share their reads, so this lets
 * them share what is worked out from a read too, for as long as the read is kept.
 */
export const remembering = <K extends object, A>(compute: (key: K) => A) => {
  const known = new WeakMap<K, A>()
  return (key: K) => {
    if (!known.has(key)) known.set(key, compute(key))
    return known.get(key) as A
  }
}
