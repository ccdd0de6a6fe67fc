import * as Equal from "effect/Equal"
import * as Predicate from "effect/Predicate"

/** Whether each member of one pairs with a member of the other, in any order. */
const pairUp = <A>(left: ReadonlyArray<A>, right: ReadonlyArray<A>, same: (a: A, b: A) => boolean) => {
  const unpaired = [...right]
  const takePartner = (member: A) => {
    const index = unpaired.findIndex((other) => same(member, other))
    return index >= 0 && unpaired.splice(index, 1).length > 0
  }
  return left.length === right.length && left.every(takePartner)
}

const compare = (a: unknown, b: unknown, ancestors: ReadonlyArray<object>): boolean => {
  if (Object.is(a, b) || Equal.equals(a, b)) return true
  if (!Predicate.isObject(a) || !Predicate.isObject(b) || Predicate.isFunction(a)) return false
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false
  // This is a cycle: the value is already being compared further up.
  if (ancestors.includes(a)) return true
  const same = (left: unknown, right: unknown) => compare(left, right, [...ancestors, a])
  if (a instanceof Set || a instanceof Map) return pairUp([...a], [...(b as Iterable<unknown>)], same)

  const keys = Object.getOwnPropertyNames(a)
  // An instance that keeps its state private can't be compared, so it is the same only as itself.
  const isOpaque = keys.length === 0 && ![null, Object.prototype].includes(Object.getPrototypeOf(a))
  if (isOpaque) return ArrayBuffer.isView(a) && a.byteLength === 0 && Object.keys(b).length === 0
  return (
    keys.length === Object.getOwnPropertyNames(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && same(Reflect.get(a, key), Reflect.get(b, key)))
  )
}

/** Each look builds new objects, so values are compared by their content: `Equal`, then arrays, sets, maps and fields. */
export const isSame = (a: unknown, b: unknown) => compare(a, b, [])
